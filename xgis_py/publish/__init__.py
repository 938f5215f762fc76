"""Maps for other programs to read, in bulk: what is built on top of `Map`."""
