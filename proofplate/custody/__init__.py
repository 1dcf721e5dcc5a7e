"""Looking after what an instance holds: backups, a team's export and deletion, key rotation."""
