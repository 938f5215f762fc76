"""Features as columns: what sources produce, and what styles and tessellators read."""
