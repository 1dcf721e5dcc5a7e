"""The API routes that read a team's model set-up and its ledger."""
