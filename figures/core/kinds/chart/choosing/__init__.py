"""Fills in the type and the columns that a request leaves open."""
