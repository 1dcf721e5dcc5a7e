"""The arithmetic of flows whose labels carry counts. Read `inference.py` first."""
