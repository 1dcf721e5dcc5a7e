"""The pages of a team and of signing in. Read `members` first."""
