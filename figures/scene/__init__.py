"""A delivered file read back as what a reader would see, for the gate to check."""
