"""Labels and icons, from features to quads on the screen. No GPU here.

text/        strings to positioned glyphs
layout/      a tile's features to symbols: what each label says, and where on the map it may stand
placement/   symbols and a camera to those that are shown, and their quads

records.py has the arrays that pass between them, and stock.py what all of a map's symbols share.
"""
