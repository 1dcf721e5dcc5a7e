"""The shapes that a layer makes of its values."""
