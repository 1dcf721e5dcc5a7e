from django.urls import path

from refinement.views import reflections, sessions

app_name = "refinement"

urlpatterns = [
    path("refine/", sessions.listing, name="sessions"),
    path("reflect/", reflections.listing, name="reflections"),
]
