"""The requests that the editor opens with. Counts are left empty, so that none is ours."""

from typing import Any

_ARM = dict.fromkeys(["allocated", "lostToFollowUp", "discontinued", "analysed"])
_CONSORT = dict.fromkeys(["assessed", "excluded", "randomised"]) | {
    "arms": [{"name": "Intervention"} | _ARM, {"name": "Control"} | _ARM]
}
_PRISMA = dict.fromkeys(
    [
        *["databases", "registers", "duplicates", "screened", "excluded", "sought"],
        *["notRetrieved", "assessed", "reportsExcluded", "included"],
    ]
)
STARTS: dict[str, dict[str, Any]] = {
    "diagram": {"diagram": {}, "column": "single"},
    "consort": {"diagram": {"template": "consort", "counts": _CONSORT}, "column": "onehalf"},
    "prisma": {"diagram": {"template": "prisma2020", "counts": _PRISMA}, "column": "onehalf"},
    "illustration": {"figureStyle": "scientific_illustration", "column": "single"},
}
