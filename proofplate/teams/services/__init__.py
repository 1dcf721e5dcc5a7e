"""Every change to a team: each checks the role, acts and audits in one transaction."""
