"""What a layer works out from its rows."""
