"""Features from Python's own objects and from GIS files, as flat geometry and columns."""
