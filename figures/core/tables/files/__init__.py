"""From the bytes of a file to rows of text: CSV and its kin, workbooks, Prism and JSON."""
