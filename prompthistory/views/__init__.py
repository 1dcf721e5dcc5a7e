"""The pages. Read `documents` for the story, and `plates` for each picture's actions in it."""
