"""The base of our management commands, whose help and usage errors read like the others'."""

import json
from typing import Any, NoReturn

from django.core.management import BaseCommand, CommandParser

from proofplate.cli import INSTANCE_COMMANDS, usage_refusal


class ProofplateCommand(BaseCommand):
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--skip-checks",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        def refuse(message: str) -> NoReturn:
            raise usage_refusal(parser.prog, message)

        self.help = INSTANCE_COMMANDS[subcommand]
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.error = refuse  # type: ignore[method-assign]
        return parser


class ReportingCommand(ProofplateCommand):
    """A command that ends with a report: for a person, or with `--json` for a program."""

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print one JSON document")
        return parser

    def report(self, options: dict[str, Any], document: Any, text: str) -> None:
        self.stdout.write(json.dumps(document) if options["json"] else text)
