"""From the GPU's pixels to arrays and image files."""
