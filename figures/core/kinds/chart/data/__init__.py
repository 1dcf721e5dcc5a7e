"""The table as a chart sees it: its columns by role, its rows by series and category."""
