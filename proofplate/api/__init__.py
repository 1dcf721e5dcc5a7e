"""What every route under /api/v1/ shares, and the routes for teams."""
