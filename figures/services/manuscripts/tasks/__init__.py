"""The background steps of manuscripts. Step rows name these functions, so they stay here."""
