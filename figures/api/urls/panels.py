from django.urls import path

from figures.api import captions

urlpatterns = [
    path("figures/<uuid:id>/caption/", captions.Caption.as_view(), name="figure-caption"),
    path("figures/<uuid:id>/caption/polish/", captions.Polish.as_view(), name="figure-polish"),
    path("caption-polishes/<uuid:id>/", captions.OnePolish.as_view(), name="caption-polish"),
]
