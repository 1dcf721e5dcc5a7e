"""Illustrated documents, and the history of every prompt in them."""
