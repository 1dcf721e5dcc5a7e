"""Loops that generate, judge and revise, for images and for text."""
