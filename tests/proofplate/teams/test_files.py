import errno

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile

from proofplate.errors import Refusal
from proofplate.teams.files import serve_file, store_file
from proofplate.teams.models import StoredFile


@pytest.fixture
def serve(rf, team, viewer):
    def serve(user=viewer, headers=None, filename="figure.svg", content_type="image/svg+xml"):
        request = rf.get("/", headers=headers)
        request.user = user
        stored = store_file(team, b"<svg/>")
        return serve_file(request, stored, filename=filename, content_type=content_type)

    return serve


def test_the_same_bytes_are_kept_once_in_each_team(team, other_team):
    first = store_file(team, b"x,y\n")
    assert store_file(team, SimpleUploadedFile("other.csv", b"x,y\n")) == first
    assert store_file(other_team, b"x,y\n").path != first.path
    assert (first.read(), first.size) == (b"x,y\n", 4)


def test_an_svg_is_shown_but_can_run_nothing(serve):
    response = serve()
    assert response.getvalue() == b"<svg/>"
    assert response["Content-Disposition"].startswith("inline")
    assert response["Content-Security-Policy"].endswith("sandbox")


def test_a_page_is_only_downloaded_and_its_name_stays_a_name(serve):
    response = serve(filename='../a"\r\nX: y.html', content_type="text/html")
    assert response["Content-Disposition"] == 'attachment; filename=".._a\\"__X: y.html"'


def test_a_cached_copy_is_confirmed_only_to_a_member(serve, outsider):
    headers = {"If-None-Match": serve()["ETag"]}
    assert serve(headers=headers).status_code == 304
    with pytest.raises(Refusal, match="does not exist"):
        serve(outsider, headers)


def test_a_file_that_cannot_be_written_leaves_no_row_and_no_part(team, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path

    class FillsTheDisk(ContentFile):
        readings = 0

        def chunks(self, chunk_size=None):
            yield b"half"
            self.readings += 1
            if self.readings > 1:  # The first is for its hash.
                raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(Refusal, match="No space left") as refused:
        store_file(team, FillsTheDisk(b"half"))
    assert refused.value.code == "unavailable"
    assert not StoredFile.objects.exists()
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
