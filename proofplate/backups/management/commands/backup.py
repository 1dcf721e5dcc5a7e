import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from proofplate.backups.backup import back_up
from proofplate.backups.schema import applied_migrations
from proofplate.cli import FAILED
from proofplate.commands import ReportingCommand
from proofplate.startup import migrate, sole_use_of_schema


class Command(ReportingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the ZIP to write")
        parser.add_argument("--replace", action="store_true", help="replace FILE if it exists")
        parser.add_argument(
            "--without-key", action="store_true", help="leave out the data folder's secret key"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with sole_use_of_schema():
            if not applied_migrations():
                self.stderr.write("This instance is new. Check PROOFPLATE_HOME and DATABASE_URL.")
                migrate()
        path = options["file"]
        with_key = not (settings.SECRET_KEY_IS_GIVEN or options["without_key"])
        contents = back_up(path, with_key=with_key, replace=options["replace"])
        report = {
            "file": str(path),
            "teams": contents.rows["teams.team"],
            "rows": sum(contents.rows.values()),
            "files": contents.files,
            "holdsSecretKey": with_key,
            "damagedFiles": contents.damaged,
        }
        self.report(options, report, _as_text(report))
        if contents.damaged:
            sys.exit(FAILED)


def _as_text(report: dict[str, Any]) -> str:
    lines = ["Wrote {file}. Teams: {teams:,}. Rows: {rows:,}. Files: {files:,}.".format(**report)]
    if report["holdsSecretKey"]:
        lines.append("It holds the secret key, and so the providers' keys: keep it private.")
    else:
        lines.append("Keep the secret key too: a restore needs it for the providers' keys.")
    for path, fault in report["damagedFiles"].items():
        lines.append(f"The stored file {path} was already {fault}.")
    return "\n".join(lines)
