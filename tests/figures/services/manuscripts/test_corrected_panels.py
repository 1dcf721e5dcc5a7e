import json

from figures.core.spec.request import FigureRequest
from figures.services.figures import create_figure
from figures.services.manuscripts.exporting import start_export
from tests.figures.samples import fresh, url
from tests.figures.services.manuscripts import reading
from tests.figures.services.manuscripts.samples import (
    ROWS,
    drawn,
    edited,
    manuscript_of,
    unzipped,
    work,
)
from tests.support.cast import api_client, signed_in


def test_a_correction_to_a_panel_is_said_on_the_board_and_in_the_export(cast):
    chart, page, api = drawn(cast), signed_in(cast.editor), api_client(cast.editor)
    request = {"panels": [{"version": str(chart.pk)}], "journal": "nature"}
    panels = create_figure(cast.editor, cast.team, FigureRequest.parse(request))
    work()
    manuscript = manuscript_of(cast, fresh(panels))
    said = "Panel a of figure 1 shows version 1"

    refit = edited(cast, chart, column="onehalf")
    assert said not in page.get(manuscript.get_absolute_url()).text
    earlier = start_export(cast.editor, manuscript)

    corrected = edited(cast, refit, data={"rows": ROWS[1:]})
    assert said in page.get(manuscript.get_absolute_url()).text
    [figure] = api.get(url("api:manuscript", manuscript.pk)).json()["figures"]
    assert [each["newerVersion"] for each in figure["correctedPanels"]] == [str(corrected.pk)]
    export = start_export(cast.editor, manuscript)
    work()
    assert said in page.get(export.get_absolute_url()).text
    assert said not in page.get(earlier.get_absolute_url()).text
    files = unzipped(fresh(export).archive.read())
    assert json.loads(files["manifest.json"])["figures"][0]["correctedPanels"] == ["a"]
    assert "Panel a shows an earlier version" in reading.text_of(files["proofs.pdf"])
