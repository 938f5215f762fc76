"""Ways to draw that need a scratch target. Each accumulates there and then composites onto the picture.

A technique is called by its own pass, or by `opaque` when style order keeps its layers in place.
"""
