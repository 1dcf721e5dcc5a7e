"""What charts and maps share of an axis or a key: its title, unit, ticks and their labels."""
