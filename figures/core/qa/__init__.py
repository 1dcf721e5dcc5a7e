"""The gate: deterministic checks of a delivered figure, and the repairs they call for."""
