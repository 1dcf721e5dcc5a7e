"""What each type declares is whole, and reaches everything that is derived from it."""

import re
import subprocess
import sys

import pytest

from figures.core.kinds.chart.types import all_types
from figures.core.spec.chart import Chart
from figures.core.writer.brief import task_for
from proofplate.errors import Refusal

every_type = pytest.mark.parametrize("kind", all_types(), ids=lambda kind: kind.name)


@every_type
def test_a_type_is_declared_in_full(kind):
    assert all([kind.label, kind.noun, kind.summary])
    assert {*kind.options, *(role for roles in kind.roles for role in roles)} <= {
        *Chart.model_fields
    }
    assert re.fullmatch(kind.words, kind.noun, re.IGNORECASE)


@every_type
def test_a_type_is_in_the_schema_and_in_the_writers_brief(kind):
    assert Chart.parse({"type": kind.name}).type == kind.name
    assert kind.name in Chart.model_json_schema()["properties"]["type"]["anyOf"][0]["enum"]
    assert f"- {kind.name}: {kind.summary}" in task_for("A chart", "chart", {}, None)


def test_an_unknown_type_is_refused_with_the_nearest():
    with pytest.raises(Refusal) as refusal:
        Chart.parse({"type": "violn"})
    assert (refusal.value.field, "violin" in refusal.value.suggestion) == ("type", True)


def test_listing_the_types_loads_no_drawing_library():
    script = (
        "import sys; from figures.core.kinds.chart.types import all_types; all_types();"
        "print(*{'matplotlib', 'scipy', 'reportlab'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
