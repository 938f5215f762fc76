"""A map beneath a matplotlib plot."""
