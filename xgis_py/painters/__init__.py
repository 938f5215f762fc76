"""Painters turn style layers into draws. Passes choose load, store and resolve; painters draw."""
