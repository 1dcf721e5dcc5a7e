from django.contrib import admin
from django.urls import path

from proofplate.operations import views

app_name = "operations"
urlpatterns = [
    path("healthz", views.health, name="health"),
    path("healthz/work", views.work_health, name="work_health"),
    path("operations/", admin.site.admin_view(views.overview), name="overview"),
    path("operations/steps/<uuid:pk>/retry/", admin.site.admin_view(views.retry), name="retry"),
]
