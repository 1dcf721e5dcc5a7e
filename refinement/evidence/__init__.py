"""What a session leaves to be looked at: plots, a checklist grid, its files and its report.

Read `files` first.
"""
