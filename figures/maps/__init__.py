"""Points and choropleths, drawn offline on the bundled countries or on a GeoJSON file."""
