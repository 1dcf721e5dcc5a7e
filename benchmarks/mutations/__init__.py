"""Plants faults in the drawing code, and counts those that are caught: `make bench-mutations`."""
