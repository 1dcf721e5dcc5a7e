"""What every page and route shares: errors, forms, paging, search, logs and rate limits.

Read `errors` and `forms` first: they take a service's Refusal to the user.
"""
