"""Putting a manuscript together, reviewing it, fitting it to a journal and exporting it."""
