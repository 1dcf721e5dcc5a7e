"""What an instance holds, in a form that can be compared."""

from django.apps import apps

from proofplate.backups.backup import kept_tables
from proofplate.backups.rows import label_of


def every_row():
    return {
        label_of(table): list(table._base_manager.order_by("pk").values())
        for table in kept_tables(apps)
    }


def every_file(folder):
    found = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}
