"""Graphviz's DOT. It is read here, so that no text of a user's ever reaches Graphviz.

`syntax.py` parses the statements, and `meaning.py` makes a Graph of them.
"""
