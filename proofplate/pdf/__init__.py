"""Fonts and reportlab set-up for every PDF that we write. Imports no Django."""
