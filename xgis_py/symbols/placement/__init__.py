"""From symbols to what is on the screen.

lens.py      the only place that projects: symbols and a camera to what the kernels below read
place.py     which symbols are shown, in the order of order.py, with boxes.py, paths.py and grid.py
quads.py     the glyphs and icons of those
seamless.py  the same for tiles, so that a label comes out alike in every tile that it touches
cropping.py  those that a picture's edge does not cut, and those in one piece of it
placed.py    what a frame placed, for picking
"""
