"""Ask the `typos` program which words are on its list of misspellings."""

import json
import os
import subprocess
from collections.abc import Collection
from functools import cache
from pathlib import Path

TIMEOUT_SECONDS = 20
_FOUND_NONE, _FOUND_SOME = 0, 2


class SpellingUnavailable(Exception):
    """The `typos` program cannot be run, so the text was not checked."""


def listed_corrections(words: Collection[str]) -> dict[str, tuple[str, ...]]:
    """Map each listed misspelling among these lower-case words to its corrections."""
    if not words:
        return {}
    report = _run_typos("\n".join(words))
    try:
        findings = [json.loads(line) for line in report.splitlines()]
        return {finding["typo"]: tuple(finding["corrections"]) for finding in findings}
    except (ValueError, KeyError, TypeError) as error:
        raise SpellingUnavailable("The typos program's report could not be read.") from error


def _run_typos(text: str) -> str:
    program = _find_program()
    try:
        run = subprocess.run(
            [program, "--isolated", "--locale=en", "--format=json", "-"],
            input=text,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            # Nothing about the caller may change the answer. Windows needs this one variable.
            cwd=program.parent,
            env={name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ},
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SpellingUnavailable(f"The typos program could not be run: {error}") from error
    # A usage error has the same status as a finding, but no report.
    if run.returncode != (_FOUND_SOME if run.stdout else _FOUND_NONE):
        raise SpellingUnavailable(
            f"The typos program failed with status {run.returncode}: {run.stderr.strip()}"
        )
    return run.stdout


@cache
def _find_program() -> Path:
    """Use the package's own record of its files, since its folder may not be on PATH."""
    from importlib import metadata  # slow to import, and most figures never get here

    try:
        files = metadata.files("typos") or []
    except metadata.PackageNotFoundError:
        files = []
    for file in files:
        if file.name in ("typos", "typos.exe"):
            return Path(file.locate()).resolve()
    raise SpellingUnavailable("The typos program is not installed: run `pip install typos`.")
