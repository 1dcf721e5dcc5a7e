"""Tags, matching, comparison and file formats. Nothing here imports Django."""
