"""Commands that need neither a database nor Django, and so start quickly."""
