"""What the name of a column says: its label, its unit and its role."""
