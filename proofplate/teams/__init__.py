"""Who may do what, what they stored, and the record of what they did."""
