"""Reads a delivered chart back, and compares it with the data."""
