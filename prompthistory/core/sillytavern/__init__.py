"""SillyTavern's chat files, and the history that its Auto Illustrator extension keeps in them.

Read `lines` for the file, and then `reading` and `writing` for the history.
"""
