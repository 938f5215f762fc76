"""Where tiles go: a folder, MBTiles or PMTiles. docs/tiles.md describes what an unfinished run leaves."""
