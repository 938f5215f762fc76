"""Labels and icons, from strings to placed quads. Nothing here touches the GPU."""
