"""GeoJSON: `read` turns text into flat arrays, and `tiler` cuts those into tiles."""
