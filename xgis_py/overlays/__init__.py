"""Markers, paths and areas on top of a map, as one ordinary source and four ordinary layers."""
