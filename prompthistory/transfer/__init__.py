"""Files in and out, as records. Nothing here imports Django."""
