"""Illustrated documents, and the history of every prompt in them.

Read `tags` for the syntax, `models/history.py` for what is kept, and `services/versions.py` for
how it grows. `transfer` and `sillytavern` read and write files, and import no Django.
"""
