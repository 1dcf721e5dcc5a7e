from django.urls import path

from figures.views import captions, panels

urlpatterns = [
    path("figures/compose/", panels.compose, name="compose"),
    path("figures/<uuid:pk>/panels/", panels.recompose, name="recompose"),
    path("figures/<uuid:pk>/caption/", captions.caption, name="caption"),
]
