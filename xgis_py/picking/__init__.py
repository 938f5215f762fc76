"""Which features lie under a point or box of the screen. It reads tiles' tables, never the GPU."""
