"""Values are renamed and ordered on the page, without JSON."""

import pytest

from figures.forms.key_names import plainly
from figures.models import FigureSpec
from tests.figures.samples import upload, url
from tests.figures.views.test_pages import latest_request, submit, text_of
from tests.support.cast import signed_in

TRIAL = b"arm,mass_g\ndrug,3\ndrug,4\npbo,1\npbo,2\n"
BOXES = {"chart.type": "box", "chart.x": "arm", "chart.y": "mass_g", "names-0-column": "arm"}


@pytest.fixture
def pages(editor):
    return signed_in(editor)


@pytest.fixture
def form(cast, pages):
    return pages.get(url("figures:create", upload(cast, "trial.csv", TRIAL).pk))


def test_names_and_order_are_set_kept_and_cleared(pages, form):
    typed = {"names-0-rename": "pbo = Placebo\r\ndrug=Dose 1", "names-0-order": "Placebo"}
    edit = f"{submit(pages, form, BOXES | typed).url}edit/"
    submit(pages, pages.get(edit), {"chart.title": "Later"})
    data = latest_request()["data"]
    assert data["rename"] == {"arm": {"pbo": "Placebo", "drug": "Dose 1"}}
    assert data["order"] == {"arm": ["Placebo"]}
    submit(pages, pages.get(edit), {"names-0-column": ""})
    assert not latest_request()["data"].keys() & {"rename", "order"}


@pytest.mark.parametrize(("typed", "said"), [("pbo", "Write each line as"), ("pob = x", "pob")])
def test_a_slip_is_named(pages, form, typed, said):
    refused = submit(pages, form, BOXES | {"names-0-rename": typed})
    assert said in text_of(refused)
    assert not FigureSpec.objects.exists()


def test_a_refusal_names_the_field():
    assert plainly("Merge them with data.rename.") == "Merge them with “New names”."
