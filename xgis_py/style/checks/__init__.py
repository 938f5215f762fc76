"""Reading a style: each part is checked, and compiled if it is sound."""
