from django.urls import path

from proofplate.bin import views

app_name = "bin"

urlpatterns = [
    path("teams/<uuid:team_id>/bin/", views.listing, name="bin"),
    path("bin/erasures/<uuid:pk>/", views.erasure, name="erasure"),
    path("bin/<slug:name>/<uuid:pk>/delete/", views.delete, name="delete"),
    path("bin/<slug:name>/<uuid:pk>/restore/", views.restore, name="restore"),
    path("bin/<slug:name>/<uuid:pk>/erase/", views.erase, name="erase"),
]
