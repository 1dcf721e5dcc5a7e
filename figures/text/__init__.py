"""Labels: their markup, and setting them in lines with measured fonts."""
