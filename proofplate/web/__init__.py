"""What every page and route shares: errors, forms, template tags and the health check."""
