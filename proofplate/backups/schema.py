"""The tables as they were after some migrations, which need not be all that this release has."""

from functools import cache

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from proofplate.backups.rows import tables_of
from proofplate.startup import pending_migrations

Migrations = frozenset[tuple[str, str]]


def applied_migrations() -> Migrations:
    return frozenset(MigrationRecorder(connection).applied_migrations())


def unknown_among(migrations: Migrations) -> list[str]:
    """Those of a later release. An app that is no longer installed may leave its own behind."""
    loader = MigrationLoader(None)
    unknown = migrations - set(loader.disk_migrations)
    return sorted(f"{app}.{name}" for app, name in unknown if app in loader.migrated_apps)


@cache
def models_after(migrations: Migrations) -> Apps:
    loader = MigrationLoader(None)
    return loader.project_state(sorted(migrations & set(loader.graph.nodes))).apps


def rebuild_as(migrations: Migrations) -> None:
    """Bring an empty database to exactly these migrations, within the caller's transaction."""
    if (applied := applied_migrations()) - migrations:
        # Dropped, because not every migration can be run backwards.
        with connection.schema_editor() as editor:
            for table in tables_of(models_after(applied)):
                name = editor.quote_name(table._meta.db_table)
                editor.execute(editor.sql_delete_table % {"table": name})
        MigrationRecorder(connection).flush()
    wanted = [each for each in pending_migrations() if (each.app_label, each.name) in migrations]
    if wanted:
        MigrationExecutor(connection).migrate(None, [(each, False) for each in wanted])
