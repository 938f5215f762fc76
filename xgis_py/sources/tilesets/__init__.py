"""Places that keep encoded tiles: archives, folders and servers."""
