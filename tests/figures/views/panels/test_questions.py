"""The page that composes panels asks as the editor does."""

import json

from figures.models import Figure
from tests.figures.forms.test_questions import ASSAY, IL6, buttons
from tests.figures.samples import upload, url
from tests.figures.views.panels.test_on_a_server import Composer
from tests.figures.views.test_pages import text_of

SPELLED_TWICE = b"group,mass_g\nControl,20\nControl,21\ncontrol,22\nDrug,25\nDrug,26\nDrug,24\n"


def test_each_panels_question_is_answered_by_a_button_and_typed_captions_stay(cast):
    assay, masses = upload(cast, "assay.csv", ASSAY), upload(cast, "masses.csv", SPELLED_TWICE)
    panels = [
        {"data": {"dataset": str(assay.pk)}, "chart": IL6},
        {"data": {"dataset": str(masses.pk)}, "chart": IL6 | {"y": "mass_g"}},
    ]
    page = Composer(cast.editor, url("figures:compose"))
    first = page.send(base=json.dumps({"panels": panels}))
    assert "Panel a: Column 'IL6 (pg/mL)' holds" in text_of(first)

    second = page.send(answer=buttons(first)["Leave them out"])
    assert "Panel b: Column 'group' holds" in text_of(second)
    assert "data.rename" not in text_of(second)
    assert not Figure.objects.exists()

    made = page.send(answer=buttons(second)["They are the same"], **{"panels.1.caption": "Mass."})
    assert made.status_code == 302
    one, other = Figure.objects.get().current.request.panels
    assert one.data.below_detection == "omit"
    assert (other.data.rename, other.caption) == ({"group": {"control": "Control"}}, "Mass.")
