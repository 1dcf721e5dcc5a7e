"""Looking after what an instance holds: backups, a team's export and deletion, key rotation.

Read `backup` and `restore` first. `archive` is their ZIP, and `ownership` finds a team's rows.
"""
