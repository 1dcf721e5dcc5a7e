"""Every change to a team. Each checks the role, acts and audits. Read `teams` first."""
