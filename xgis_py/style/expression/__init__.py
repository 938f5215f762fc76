"""The expression language: JSON is parsed to shared nodes, which evaluate to batches of values."""
