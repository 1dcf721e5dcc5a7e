"""A place in a diagram's text: reads on from it, and names its line in refusals and notes."""

import re
from bisect import bisect_left

from proofplate.errors import Refusal
from proofplate.wording import quoted_list, truncated

MOST_LINES_NAMED, MOST_KINDS_NAMED = 5, 40


class Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self._breaks = [match.start() for match in re.finditer("\n", text)]
        self._skipped: dict[str, dict[int, None]] = {}

    @property
    def line(self) -> int:
        return bisect_left(self._breaks, self.at) + 1

    @property
    def is_done(self) -> bool:
        return self.at >= len(self.text)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def refusal(self, problem: str, advice: str | None = None, line: int | None = None) -> Refusal:
        line = line or min(self.line, self.text.rstrip().count("\n") + 1)
        shown = self.text.split("\n")[line - 1].strip()
        shown = truncated(shown, 80)
        return Refusal(
            f"The diagram's line {line}: {problem}. It reads: {shown}",
            field="diagram.source",
            suggestion=advice,
        )

    def skip(self, decoration: str, line: int | None = None) -> None:
        self._skipped.setdefault(decoration[:60], {})[line or self.line] = None

    def notes(self) -> list[str]:
        listed = [f"{what} ({_lines(sorted(lines))})" for what, lines in self._skipped.items()]
        if len(listed) > MOST_KINDS_NAMED:
            listed[MOST_KINDS_NAMED:] = [f"and {len(listed) - MOST_KINDS_NAMED} more"]
        return [f"Left out, as decoration only: {'; '.join(listed)}."] if listed else []


def _lines(lines: list[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {quoted_list(map(str, lines), MOST_LINES_NAMED, str)}"
