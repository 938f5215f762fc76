"""From a tile's features to symbols.

A *sheet* (sheet.py) has the labels of one source tile, styled for one zoom: rules.py and labels.py read a
layer's properties for it. Each tile that the sheet serves then takes its own anchors from it in a few kernel
calls, however many layers there are, so the deeper tiles of a source's last level cost next to nothing.
"""
