"""Makes, checks and exports figures. Nothing here imports Django."""
