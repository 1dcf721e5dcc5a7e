from collections import Counter
from typing import Any

from django.db import migrations


def move_to_parts(apps: Any, _editor: Any) -> None:
    for record in apps.get_model("prompthistory", "DocumentImport").objects.iterator():
        for kind in ("versions", "images", "files") if record.withdrawn else ():
            record.parts.create(kind=kind, rows=record.withdrawn[kind])
        if record.undo:
            record.parts.create(kind="overwritten", rows=record.undo.pop("overwritten", []))
        if record.changes or record.undo:
            record.change_counts = dict(Counter(change["kind"] for change in record.changes))
            record.save(update_fields=["undo", "change_counts"])


class Migration(migrations.Migration):
    # PostgreSQL alters no table in the transaction that changed its rows.
    atomic = False
    dependencies = [("prompthistory", "0004_held_documents")]
    operations = [
        migrations.RunPython(move_to_parts, atomic=True),
        migrations.RemoveField(model_name="documentimport", name="withdrawn"),
    ]
