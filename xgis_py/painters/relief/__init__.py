"""Hillshade and color-relief layers, drawn from raster-dem sources."""
