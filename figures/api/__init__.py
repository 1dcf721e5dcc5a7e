"""The REST routes for tables and figures."""
