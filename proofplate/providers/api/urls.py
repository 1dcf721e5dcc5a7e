from django.urls import path

from proofplate.providers.api import views

urlpatterns = [
    path("providers/", views.Setup.as_view(), name="providers"),
    path("providers/practice/", views.Practice.as_view(), name="providers_practice"),
    path("providers/calls/", views.Calls.as_view(), name="provider_calls"),
]
