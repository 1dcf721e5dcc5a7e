"""The checks of a figure made elsewhere. It gets these alone, and none of them repairs."""
