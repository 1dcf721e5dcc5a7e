from django.urls import path

from refinement.api import reflections

_REFLECTION = "reflections/<uuid:id>/"

urlpatterns = [
    path("reflections/", reflections.Reflections.as_view(), name="reflections"),
    path(_REFLECTION, reflections.OneReflection.as_view(), name="reflection"),
    path(f"{_REFLECTION}cancel/", reflections.CancelReflection.as_view(), name="reflection-cancel"),
    path(
        f"{_REFLECTION}continue/",
        reflections.ContinueReflection.as_view(),
        name="reflection-continue",
    ),
    path("lessons/", reflections.Lessons.as_view(), name="lessons"),
    path("lessons/<uuid:id>/", reflections.OneLesson.as_view(), name="lesson"),
]
