from django.http import HttpRequest, HttpResponseBase

from prompthistory.models import GeneratedImage
from proofplate.teams.files import serve_file
from proofplate.web.errors import absent


def serve_image(
    request: HttpRequest, image: GeneratedImage, *, small: bool = False, download: bool = False
) -> HttpResponseBase:
    if (stored := image.thumbnail if small else image.file) is None:
        raise absent()
    return serve_file(
        request,
        stored,
        filename="thumbnail.webp" if small else image.file_name,
        content_type="image/webp" if small else image.content_type,
        download=download,
    )
