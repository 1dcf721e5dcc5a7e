"""Where the table is on a sheet: its header, its data, and the rows that are neither."""
