from django.urls import path

from proofplate.bin.api import views

_ONE = "<slug:kind>/<uuid:id>/"

urlpatterns = [
    path("bin/", views.Bin.as_view(), name="bin"),
    path("erasures/<uuid:id>/", views.OneErasure.as_view(), name="erasure"),
    path(f"{_ONE}dependents/", views.Dependents.as_view(), name="dependents"),
    path(f"{_ONE}restore/", views.Restore.as_view(), name="restore"),
    path(f"{_ONE}erase/", views.Erase.as_view(), name="erase"),
]
