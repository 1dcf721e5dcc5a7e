"""Checks a figure that was made elsewhere, at the size at which it will print."""
