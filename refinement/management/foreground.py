"""What the loops' commands share: running the steps in their own process, and reading flags."""

import re
import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_camel

from proofplate import limits
from proofplate.commands import ReportingCommand
from proofplate.errors import Refusal
from proofplate.jobs.models import UNFINISHED, Status, Step
from proofplate.jobs.runner import run_step
from proofplate.json_input import parse_json
from refinement.models import LoopRun


class LoopCommand(ReportingCommand):
    def tell(self, text: str) -> None:
        """Progress, on standard error."""
        self.stderr.write(for_terminal(text).strip(), style_func=str)


def run_to_the_end(
    run: LoopRun, after_each_step: Callable[[], None], cancel: Callable[[], object]
) -> None:
    """Ctrl-C cancels the run, and returns."""
    unfinished = Step.objects.filter(subject_id=run.pk, status__in=UNFINISHED)
    try:
        while step := unfinished.first():
            if step.status == Status.QUEUED:
                run_step(step.pk)
            else:
                time.sleep(0.2)  # A server's sweeper gave it to a worker while we were suspended.
            after_each_step()
    except KeyboardInterrupt:
        with suppress(Refusal):  # It had just ended.
            cancel()


def add_settings_argument(parser: ArgumentParser, example: str) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"change a setting, such as {example}; may be repeated",
    )


def read_settings(assignments: list[str]) -> dict[str, Any]:
    settings = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise Refusal(f"--set takes NAME=VALUE, not {assignment!r}.", field="set")
        settings[name] = parse_json(value, f"The value of {name}")
    return settings


def given(options: dict[str, Any], *names: str) -> dict[str, Any]:
    """The flags that were used, under their JSON names."""
    return {to_camel(name): options[name] for name in names if options[name] is not None}


def read_file(path: Path, field: str) -> bytes:
    try:
        limits.UPLOAD_MB.enforce(path.stat().st_size / limits.MEGABYTE, path.name, field=field)
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.", field=field) from None


def for_terminal(text: str) -> str:
    """A model's words must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text)
