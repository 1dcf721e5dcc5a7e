"""A version whose feedback changed the chart's type says which options went."""

from figures.models import FigureSpec
from tests.figures.samples import TERNS, start, upload, url
from tests.support.cast import signed_in


def test_the_page_names_the_options_that_a_new_type_dropped(cast, run_steps):
    pages, first = (
        signed_in(cast.editor),
        start(cast.editor, upload(cast, content=TERNS.replace(b"clutch", b"eggs"))),
    )
    run_steps()
    for words in ("scatter plot with a trend line", "as a line"):
        latest = FigureSpec.objects.latest("created_at")
        sent = {"feedback": words, "based_on": latest.pk}
        address = pages.post(url("figures:feedback", first.figure_id), sent)["Location"]
        run_steps()
    page = pages.get(address).content.decode()
    assert (
        "fit" in page.partition("the chart now has no use for it:")[2].partition("</li>")[0].lower()
    )
