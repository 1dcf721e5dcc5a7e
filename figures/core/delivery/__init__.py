"""What a finished figure is delivered as: its files, its sidecar and its plotted data."""
