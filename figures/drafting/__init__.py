"""A writer model fills in or changes a request, where the rules cannot read the user's words."""
