"""How overdraw is stored and shown."""

COUNT_FORMAT = "r16float"
"""The smallest format that every adapter can blend into and that counts exactly, up to 2,048."""

COUNT_COLORS = (
    (0, (0, 0, 4)),
    (1, (30, 20, 80)),
    (2, (75, 20, 120)),
    (3, (120, 30, 120)),
    (4, (165, 45, 105)),
    (5, (205, 65, 75)),
    (6, (235, 100, 40)),
    (8, (250, 150, 15)),
    (12, (248, 205, 55)),
    (16, (250, 250, 160)),
    (32, (255, 255, 255)),
)
"""The lowest count that gets each colour. The scale is fixed, so that pictures can be compared."""
