"""Preflights and their reports, read-only."""

from typing import Any

from django.contrib import admin
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from figures.admin.figures import WithStyle
from figures.models.preflights import Preflight, PreflightReport
from figures.services.preflights import PREVIEW
from proofplate.teams.admin_base import TeamAdmin, TeamInline


class ReportInline(TeamInline):
    model = PreflightReport
    fields = ["verdict"]


@admin.register(Preflight)
class PreflightAdmin(TeamAdmin):
    list_display = ["name", "team", "author", "status", "verdict", "created_at"]
    list_filter = ["status", "report__verdict", "team"]
    list_select_related = ["team", "author", "report"]
    search_fields = ["name", "id"]
    ordering = ["-created_at"]
    fields = ["name", "team", "author", "created_at", "file", "options_json", "status", "error"]
    inlines = [ReportInline]

    @admin.display(description=_("verdict"), ordering="report__verdict")
    def verdict(self, preflight: Preflight) -> str | None:
        return preflight.report.get_verdict_display() if hasattr(preflight, "report") else None


@admin.register(PreflightReport)
class PreflightReportAdmin(WithStyle, TeamAdmin):
    list_display = ["__str__", "verdict", "created_at"]
    list_filter = ["verdict", "preflight__team"]
    list_select_related = ["preflight"]
    search_fields = ["preflight__name", "preflight__id"]
    ordering = ["-created_at"]
    fields = readonly_fields = ("preflight", "created_at", "verdict", "picture", "checks")

    @admin.display(description=_("picture"))
    def picture(self, report: PreflightReport) -> str:
        url = reverse("figures:preflight-file", args=[report.preflight_id, PREVIEW])
        return format_html('<img class="figure-picture" src="{}" alt="">', url)

    @admin.display(description=_("checks"))
    def checks(self, report: PreflightReport) -> Any:
        checks = report.result["metadata"]["checks"]
        return render_to_string("admin/figures/checks.html", {"checks": checks})
