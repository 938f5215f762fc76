"""The operators by subject. Each module has `FORMS`: how to parse each of its operators to a node."""
