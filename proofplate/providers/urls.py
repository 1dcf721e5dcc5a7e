from django.urls import path

from proofplate.providers import views

app_name = "providers"

urlpatterns = [
    path("models/", views.setup, name="setup"),
]
