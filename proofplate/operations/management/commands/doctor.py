import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from proofplate.cli import FAILED
from proofplate.commands import ReportingCommand
from proofplate.operations.doctor import NEWEST_FILES, examine


class Command(ReportingCommand):
    requires_system_checks: list[str] = []  # They are among its findings.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--all-files",
            action="store_true",
            help=f"look for every stored file, not just the newest {NEWEST_FILES}",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        findings = []
        for finding in examine(all_files=options["all_files"]):
            findings.append(finding)
            if not options["json"]:
                self.stdout.write(f"{finding.status:<10}{finding.name:<10}{finding.message}")
                if finding.suggestion:
                    self.stdout.write(f"{'':<20}{finding.suggestion}")
        is_well = all(finding.status == "ok" for finding in findings)
        if options["json"]:
            self.stdout.write(json.dumps({"ok": is_well, "findings": list(map(asdict, findings))}))
        if not is_well:
            raise SystemExit(FAILED)
