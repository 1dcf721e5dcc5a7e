"""Getting Django and the database ready for a command."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor

from proofplate.errors import Refusal
from proofplate.home import exclusively

SCHEMA_LOCK = int.from_bytes(b"pplate")
# Commands that never open the database, or whose job is to look at it as it is.
LEAVE_DATABASE_ALONE = {
    "backup",
    "check",
    "collectstatic",
    "compilemessages",
    "dbshell",
    "diffsettings",
    "doctor",
    "findstatic",
    "help",
    "makemessages",
    "makemigrations",
    "migrate",
    "restore",
    "showmigrations",
    "spectacular",
    "sqlmigrate",
    "squashmigrations",
}


def set_up_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "proofplate.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        advice = "PostgreSQL needs its driver: pip install 'psycopg[binary]'."
        raise Refusal(
            f"The settings cannot be used: {error}.",
            code="bad_setup",
            suggestion=advice if "psycopg" in str(error) else None,
        ) from None


def needs_database(command: str) -> bool:
    return command not in LEAVE_DATABASE_ALONE


@contextmanager
def sole_use_of_schema() -> Iterator[None]:
    """Keep every other process, on any host, from migrating or restoring during the block."""
    with exclusively(settings.DATA_HOME, "migrate"):
        try:
            connection.introspection.table_names()
        except DatabaseError as error:
            raise Refusal(
                f"The database {connection.settings_dict['NAME']} cannot be opened: {error}.",
                code="bad_setup",
                suggestion="Check DATABASE_URL and PROOFPLATE_HOME, or restore a backup.",
            ) from None
        _on_postgresql("pg_advisory_lock")
        try:
            yield
        finally:
            with suppress(DatabaseError):  # A lost connection has given up its lock.
                _on_postgresql("pg_advisory_unlock")


def _on_postgresql(lock_function: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {lock_function}(%s)", [SCHEMA_LOCK])


def pending_migrations() -> list[Migration]:
    """Those that the database lacks, in the order in which they are to run."""
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return [migration for migration, _backwards in plan]


def migrate() -> None:
    if pending_migrations():
        print("Preparing the database...", file=sys.stderr)
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def prepare_database() -> None:
    """Create or migrate the database. Of two commands that start together, the second waits."""
    with sole_use_of_schema():
        migrate()
