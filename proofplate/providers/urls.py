from django.urls import path

from proofplate.providers import views

app_name = "providers"

urlpatterns = [
    path("models/", views.setup, name="setup"),
    path("models/ledger/", views.ledger, name="ledger"),
    path("teams/<uuid:team_id>/models/choose/", views.choose, name="choose"),
    path("teams/<uuid:team_id>/models/practice/", views.practice, name="practice"),
    path("teams/<uuid:team_id>/models/allowance/", views.allowance, name="allowance"),
]
