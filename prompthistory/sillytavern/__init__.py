"""SillyTavern's chat files, and the history that its Auto Illustrator extension keeps in them."""
