"""Count the spelling engine's false alarms and catches: `python -m benchmarks.spelling`."""

import statistics
import timeit
from functools import partial
from pathlib import Path

from figures.core.spelling import Misspelling, find_misspellings

WORD_LISTS = Path(__file__).parent / "spelling_words"
ORDINARY_LABELS = ["Flipper length (mm)", "Body mass (g)", "Species", "Adelie", "Gentoo"]


def read_rows(name: str) -> list[list[str]]:
    lines = (WORD_LISTS / name).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def is_repairable(found: Misspelling) -> bool:
    return found.known and len(found.corrections) == 1


def show(heading: str, words: list[str]) -> None:
    print(f"  {heading}: {len(words)}", *words)


def report_false_alarms() -> None:
    words = list(dict.fromkeys(word for row in read_rows("correct.txt") for word in row))
    alarms = find_misspellings(words)
    print(f"{len(words)} correct words")
    show("false alarms", [found.word for found in alarms])
    show("would be changed", [found.word for found in alarms if is_repairable(found)])


def report_catches() -> None:
    meant = {row[0]: row[1] for row in read_rows("typos.txt")}
    caught = {found.word: found for found in find_misspellings(meant)}
    repairs = {typo: found.corrections[0] for typo, found in caught.items() if is_repairable(found)}
    print(f"{len(meant)} typos")
    print(f"  caught: {len(caught)}")
    print(f"  repairable: {len(repairs)}")
    show("repaired wrongly", [typo for typo, word in repairs.items() if word != meant[typo]])
    show("missed", [typo for typo in meant if typo not in caught])


def report_speed() -> None:
    for name, labels in [("ordinary labels", ORDINARY_LABELS), ("a typo", ["Temprature"])]:
        timer = timeit.Timer(partial(find_misspellings, labels))
        print(f"Warm call with {name}: {statistics.median(timer.repeat(21, 1)) * 1000:.2f} ms")


if __name__ == "__main__":
    report_false_alarms()
    report_catches()
    report_speed()
