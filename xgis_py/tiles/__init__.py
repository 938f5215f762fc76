"""Getting tiles ready, off the drawing thread: load, select features, tessellate. No GPU here."""
