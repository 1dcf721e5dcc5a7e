"""What PostgreSQL does for itself, and SQLite does not."""

from django.db import connection

SECONDS_BETWEEN_UPKEEP = 3600
# Writers wait while it runs, so it reads only this many rows of each index.
_ROWS_SAMPLED = 20_000


def refresh_statistics() -> None:
    """Without them, SQLite takes any team to have ten rows, and picks the wrong index."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA analysis_limit={_ROWS_SAMPLED}")
            cursor.execute("ANALYZE")
