"""A delivered file read back as what a reader would see, for the gate to check.

Our own files are read by `svg_reader` and `pdf_reader`, which are quick and know only what we
write. Those made elsewhere are read by `foreign` (SVG) and `foreign_pdf`, which trust nothing.
"""
