from django.urls import path

from refinement.views import lessons, reflections, sessions

app_name = "refinement"

urlpatterns = [
    path("images/", sessions.listing, name="sessions"),
    path("texts/", reflections.listing, name="reflections"),
    path("texts/new/", reflections.start, name="reflection-start"),
    path("texts/<uuid:pk>/", reflections.detail, name="reflection"),
    path("texts/<uuid:pk>/cancel/", reflections.cancel, name="reflection-cancel"),
    path("texts/<uuid:pk>/continue/", reflections.resume, name="reflection-continue"),
    path("lessons/", lessons.listing, name="lessons"),
    path("lessons/<uuid:pk>/delete/", lessons.delete, name="lesson-delete"),
]
