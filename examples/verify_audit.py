"""Check a downloaded audit log. It needs only Python: verify_audit.py FILE [HEAD]"""

import csv
import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


def entries_in(path: Path) -> Iterator[Entry]:
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".csv":
            yield from map(from_row, csv.DictReader(file))
        else:
            yield from map(json.loads, file)


def from_row(row: dict[str, str]) -> Entry:
    entry: Entry = {}
    for column, cell in row.items():
        key, _, part = column.partition(".")
        text = cell.removeprefix("'")
        if part:
            entry.setdefault(key, {})[part] = text
        elif key in ("format", "sequence", "related", "before", "after"):
            entry[key] = json.loads(text or "null")
        else:
            entry[key] = text
    return entry


def hash_of(entry: Entry) -> str:
    same = ("format", "id", "team", "sequence", "at", "action", "related", "before", "after")
    sealed = {key: entry[key] for key in same}
    for key in ("actor", "apiKey"):
        sealed[key] = [entry[key]["id"], entry[key]["name"]] if entry[key] else ["", ""]
    sealed["target"] = [entry["target"][part] for part in ("type", "id", "name")]
    sealed["content"], sealed["previous"] = entry["contentHash"], entry["previousHash"]
    text = json.dumps(sealed, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def is_blank(entry: Entry) -> bool:
    said = entry["target"]["name"], entry["before"], entry["after"], entry["contentHash"]
    return said == ("(erased)", None, None, "")


def verify(path: Path, head: str | None = None) -> None:
    ends: dict[str, tuple[int, str]] = {}
    left_out: dict[str, int] = {}
    # Entries that an erasure blanked, and what they hash to now. A later entry must give that.
    blanked: dict[tuple[str, str], str] = {}
    head_is_held = False
    for entry in entries_in(path):
        team, number = entry["team"], entry["sequence"]
        last, last_hash = ends.get(team, (0, ""))
        if hash_of(entry) != entry["hash"]:
            if not is_blank(entry):
                sys.exit(f"FAILED. Entry {number} has been altered.")
            blanked[team, str(number)] = hash_of(entry)
        elif entry["action"] == "audit.entries_blanked":
            for earlier, digest in entry["after"]["entries"].items():
                if blanked.pop((team, earlier), digest) != digest:
                    sys.exit(f"FAILED. Entry {earlier} has been altered.")
        if number <= last or (number == last + 1 and entry["previousHash"] != last_hash):
            sys.exit(f"FAILED. Entry {number} did not follow entry {last}.")
        ends[team] = number, entry["hash"]
        left_out[team] = left_out.get(team, 0) + number - last - 1
        if head == f"{number}:{entry['hash']}":
            if left_out[team]:
                sys.exit(f"FAILED. Entries missing before the head: {left_out[team]}.")
            head_is_held = True
    for _team, number in blanked:
        sys.exit(f"FAILED. Entry {number} is blank, and no entry in this file vouches for it.")
    if head and not head_is_held:
        sys.exit("FAILED. The file does not hold that head.")
    if not ends:
        sys.exit("FAILED. The file holds no entries.")
    for team, (last, last_hash) in ends.items():
        extent = f"Entries left out: {left_out[team]}" if left_out[team] else "The chain is whole"
        sys.stdout.write(f"Team {team}: intact. {extent}, up to {last}:{last_hash}\n")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    verify(Path(sys.argv[1]), *sys.argv[2:])
