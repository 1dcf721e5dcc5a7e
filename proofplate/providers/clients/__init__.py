"""One client for each model service. None imports Django, or an SDK before its first use."""
