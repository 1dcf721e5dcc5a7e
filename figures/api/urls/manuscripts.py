from django.urls import path

from figures.api import manuscripts

_ONE = "manuscripts/<uuid:id>/"
_FIGURE = f"{_ONE}figures/<uuid:figure>/"
_EXPORT = f"{_ONE}export/<uuid:export>/"

urlpatterns = [
    path("manuscripts/", manuscripts.Manuscripts.as_view(), name="manuscripts"),
    path(_ONE, manuscripts.OneManuscript.as_view(), name="manuscript"),
    path(f"{_ONE}figures/", manuscripts.Entries.as_view(), name="manuscript-figures"),
    path(_FIGURE, manuscripts.OneEntry.as_view(), name="manuscript-figure"),
    path(f"{_FIGURE}refit/", manuscripts.Refit.as_view(), name="manuscript-refit"),
    path(f"{_FIGURE}approval/", manuscripts.Approval.as_view(), name="manuscript-approval"),
    path(f"{_ONE}comments/", manuscripts.Comments.as_view(), name="manuscript-comments"),
    path(f"{_ONE}export/", manuscripts.Exports.as_view(), name="manuscript-exports"),
    path(_EXPORT, manuscripts.OneExport.as_view(), name="manuscript-export"),
    path(f"{_EXPORT}cancel/", manuscripts.CancelExport.as_view(), name="manuscript-export-cancel"),
    path(
        f"{_EXPORT}files/<str:name>",
        manuscripts.ExportFile.as_view(),
        name="manuscript-export-file",
    ),
]
