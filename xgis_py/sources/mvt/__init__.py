"""Mapbox Vector Tiles. `tile.VectorTile` is the way in."""
