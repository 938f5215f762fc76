"""MapLibre styles as data: the document, its validation, and expressions evaluated over columns."""
