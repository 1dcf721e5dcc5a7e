from django.urls import path

from proofplate.backups import views

app_name = "backups"

urlpatterns = [
    path("teams/<uuid:team_id>/data/", views.data, name="data"),
    path("teams/<uuid:team_id>/data/export/", views.export, name="export"),
]
