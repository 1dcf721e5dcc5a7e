"""A sidecar of format 1, as the release that wrote it left it."""

import json
from pathlib import Path
from types import SimpleNamespace

from figures.core.captions.agreement.updating import updated
from figures.core.delivery.sidecar import read_sidecar
from figures.services.caption_carryover import stored_parts
from proofplate.cli import main

STORED = Path(__file__).parent / "stored" / "format-1.sidecar.json"


def test_it_replays_to_the_same_statistics_in_the_present_format(tmp_path):
    main(["replay", str(STORED), "--out", str(tmp_path)])
    old, new = (read_sidecar(x.read_bytes()) for x in (STORED, tmp_path / "figure.sidecar.json"))
    assert (old.format_version, new.format_version) == (1, 2)
    assert new.statistics == old.statistics


def test_a_legend_can_be_held_against_it():
    parts = stored_parts(SimpleNamespace(sidecar=json.loads(STORED.read_text())))
    assert updated("Mice (n = 4 per group).", parts) == "Mice (n = 3 per group)."
