"""Paints symbol layers. xgis_py/symbols has all that needs no GPU.

painter.py   asks for tiles, and has their symbols placed and drawn
planner.py   makes afresh what the style's edits have voided
tiles.py     keeps each tile's symbols, and placer.py places them
plan.py      lays out a tile's symbols, on any thread
looks.py     each layer's paint, and the cells of what varies by feature
fading.py    keeps labels steady from frame to frame, in a view
ink.py       from quads to draws
debug.py     the views "collisions" and "tiles"
"""
