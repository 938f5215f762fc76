"""Feature tables to vertex arrays. A mesh holds no paint, so a change of colour or width keeps it."""
