"""Measurements of speed, memory and quality. docs/measurements.md gives their methods."""
