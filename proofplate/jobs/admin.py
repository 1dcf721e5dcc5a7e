from django.contrib import admin
from django_q import admin as django_q_admin

from proofplate.jobs.models import Step
from proofplate.teams.admin_base import TeamAdmin

# Steps are the record of work. django-q2's own pages would show wake-up calls, and its schedules
# would let a browser name any function to run.
admin.site.unregister(
    [django_q_admin.Failure, django_q_admin.OrmQ, django_q_admin.Schedule, django_q_admin.Success]
)


@admin.register(Step)
class StepAdmin(TeamAdmin):
    list_display = ["created_at", "team", "handler", "status", "stage", "attempts", "actor"]
    list_filter = ["status", "queue", "team"]
    search_fields = ["handler", "id", "subject_id"]
    ordering = ["-created_at"]
    fields = [
        "team",
        "handler",
        "subject_id",
        "actor",
        "queue",
        "status",
        "stage",
        "error",
        "attempts",
        "created_at",
        "started_at",
        "finished_at",
    ]
