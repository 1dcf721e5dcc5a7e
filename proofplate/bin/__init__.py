"""A team's bin: deleting, restoring, and erasing for good. Read `kinds` first."""
