"""One frame: what it shows, the passes that draw it, and the rules that they are held to."""
