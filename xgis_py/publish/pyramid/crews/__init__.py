"""Ways to share the drawing among processes: on this machine, or on a Dask cluster."""
