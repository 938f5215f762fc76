"""Where things are: tiles, the Mercator plane, the camera and the tiles that it sees."""
