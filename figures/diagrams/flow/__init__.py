"""The arithmetic of flows whose labels carry counts."""
