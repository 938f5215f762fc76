"""Tile pyramids. run.py is the entry point: a region lists tiles, a crew draws them, a store keeps them."""
