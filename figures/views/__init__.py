"""The pages for tables and figures."""
