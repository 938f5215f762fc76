"""Showing a user's data well: colours, layers and a legend, chosen from the data itself."""
