"""From URLs and files to feature tables and images. `open.open_source` is the way in."""
