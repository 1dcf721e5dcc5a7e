"""Gives everything a place. Lengths are in tenths of the type size, so a layout serves any size."""
