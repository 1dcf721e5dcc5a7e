"""The API routes for a team's model set-up and its ledger."""
