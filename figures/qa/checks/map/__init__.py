"""The checks of maps."""
