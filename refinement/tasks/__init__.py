"""What workers run. A step makes at most one paid call, and commits all its change or none."""
