"""The REST API of sessions, reflections and lessons."""
