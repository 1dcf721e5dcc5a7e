"""Captions and alt text, drafted by rule from what was drawn and computed."""
