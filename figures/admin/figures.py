"""Figures and their evidence, read-only. Compare and revert call the services that pages do."""

from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from figures.models import Dataset, Figure, FigureSpec, QAReport, RenderAttempt
from figures.services.figures import revert_figure
from figures.services.search import numbered
from figures.templatetags.figures import file_url
from figures.views.saving import posted_base
from figures.views.version_context import comparison_context, picture_name
from proofplate.teams.admin_base import TeamAdmin, TeamInline, acting_user
from proofplate.web.forms import refusals_as_messages


class WithStyle:
    class Media:
        css = {"all": ["figures/admin.css"]}


def _picture(version: FigureSpec, name: str) -> str:
    if version.figure.deleted_at or not version.result:
        return "—"
    return format_html('<img class="figure-picture" src="{}" alt="">', file_url(version, name))


class VersionLinks:
    @admin.display(description=_("history"))
    def links(self, version: FigureSpec) -> str:
        if version.number == 1:
            return "—"
        url = reverse("admin:figures_figurespec_compare", args=[version.pk])
        return format_html('<a href="{}">{}</a>', url, _("Compare with the one before"))


class VersionInline(VersionLinks, TeamInline):
    model = FigureSpec
    fields = readonly_fields = ("created_at", "origin", "author", "status", "verdict", "links")
    ordering = ["-number"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("author").defer("request_json")


class AttemptInline(TeamInline):
    model = RenderAttempt
    fields = ["is_delivered", "repairs"]
    ordering = ["number"]


@admin.register(Dataset)
class DatasetAdmin(TeamAdmin):
    list_display = ["name", "team", "author", "created_at"]
    list_filter = ["team"]
    search_fields = ["name", "id"]
    ordering = ["-created_at"]
    fields = ["name", "team", "author", "created_at", "removed_at", "file", "problem"]


@admin.register(Figure)
class FigureAdmin(TeamAdmin):
    list_display = ["__str__", "team", "verdict", "updated_at", "deleted_at"]
    list_filter = ["current__verdict", "team", ("deleted_at", admin.EmptyFieldListFilter)]
    list_select_related = ["team", "current"]
    search_fields = ["current__title", "id"]
    ordering = ["-updated_at"]
    fields = ["team", "current", "created_at", "updated_at", "deleted_at"]
    inlines = [VersionInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("current__request_json")

    @admin.display(description=_("verdict"), ordering="current__verdict")
    def verdict(self, figure: Figure) -> str:
        current = figure.current_version
        return current.get_verdict_display() or current.get_status_display()


@admin.register(FigureSpec)
class FigureSpecAdmin(WithStyle, VersionLinks, TeamAdmin):
    list_display = ["__str__", "origin", "author", "status", "verdict", "created_at", "links"]
    list_filter = [
        "status",
        "verdict",
        "origin",
        "figure__team",
        "author__username",
        "created_at",
    ]
    list_select_related = ["author"]
    search_fields = ["title", "id", "figure__id"]
    ordering = ["-created_at"]
    fields = readonly_fields = (
        "figure",
        "number",
        "origin",
        "parent",
        "reverted_to",
        "author",
        "created_at",
        "dataset",
        "status",
        "error",
        "verdict",
        "drawing",
        "request_json",
        "links",
    )
    inlines = [AttemptInline]
    actions = ["compare_selected", "revert_selected"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("request_json")

    def get_urls(self) -> list[Any]:
        own = [
            path(
                f"<uuid:pk>/{name}/",
                self.admin_site.admin_view(view),
                name=f"figures_figurespec_{name}",
            )
            for name, view in {"compare": self.compare_view, "revert": self.revert_view}.items()
        ]
        return [*own, *super().get_urls()]

    # Not named `picture`: the model's field of that name would be shown instead.
    @admin.display(description=_("picture"))
    def drawing(self, version: FigureSpec) -> str:
        return _picture(version, picture_name(version))

    @admin.action(description=_("Compare the two selected versions"), permissions=["act"])
    def compare_selected(self, request: HttpRequest, rows: QuerySet[FigureSpec]) -> Any:
        match list(rows.order_by("number")[:3]):
            case [before, after] if before.figure_id == after.figure_id:
                query = {"before": before.number}
                name = "admin:figures_figurespec_compare"
                return redirect(reverse(name, args=[after.pk], query=query))
        return messages.error(request, _("Select two versions of one figure."))

    @admin.action(description=_("Revert to the selected version"), permissions=["act"])
    def revert_selected(self, request: HttpRequest, rows: QuerySet[FigureSpec]) -> Any:
        if len(selected := rows[:2]) != 1:
            return messages.error(request, _("Select one version."))
        return redirect("admin:figures_figurespec_revert", selected[0].pk)

    def compare_view(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        after = self.get_object(request, str(pk))
        before = numbered(after.figure, request.GET.get("before") or max(after.number - 1, 1))
        return self._comparison(request, before, after, title=_("Compare versions"))

    def revert_view(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        target = self.get_object(request, str(pk))
        if not self.has_act_permission(request, target):
            raise PermissionDenied
        if request.method != "POST":
            title = _("Revert to version %d?") % target.number
            current = target.figure.current_version
            return self._comparison(request, current, target, title=title, is_revert=True)
        with refusals_as_messages(request):
            version = revert_figure(acting_user(request), target, based_on=posted_base(request))
            messages.success(request, _("Version %d is being drawn.") % version.number)
        return redirect("admin:figures_figure_change", target.figure_id)

    def _comparison(
        self, request: HttpRequest, before: FigureSpec, after: FigureSpec, **extra: Any
    ) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            **comparison_context(acting_user(request), before, after),
            "may_revert": self.has_act_permission(request, after) and not after.figure.deleted_at,
            **extra,
        }
        return render(request, "admin/figures/compare.html", context)


@admin.register(RenderAttempt)
class RenderAttemptAdmin(WithStyle, TeamAdmin):
    list_display = ["__str__", "is_delivered", "created_at"]
    list_filter = ["is_delivered", "version__figure__team"]
    list_select_related = ["version"]
    search_fields = ["version__title", "version__figure__id"]
    ordering = ["-created_at"]
    fields = readonly_fields = ("version", "number", "is_delivered", "repairs", "qa", "picture")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("version__request_json")

    @admin.display(description=_("QA report"))
    def qa(self, attempt: RenderAttempt) -> str:
        url = reverse("admin:figures_qareport_change", args=[attempt.report.pk])
        return format_html('<a href="{}">{}</a>', url, attempt.report.get_verdict_display())

    @admin.display(description=_("picture"))
    def picture(self, attempt: RenderAttempt) -> str:
        return _picture(attempt.version, attempt.file_name)


@admin.register(QAReport)
class QAReportAdmin(WithStyle, TeamAdmin):
    list_display = ["__str__", "verdict", "score", "created_at"]
    list_filter = ["verdict", "attempt__is_delivered", "attempt__version__figure__team"]
    list_select_related = ["attempt__version"]
    search_fields = ["attempt__version__title", "attempt__version__figure__id"]
    ordering = ["-created_at"]
    fields = readonly_fields = ("attempt", "verdict", "score", "created_at", "results")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("attempt__version__request_json")

    @admin.display(description=_("checks"))
    def results(self, report: QAReport) -> str:
        return render_to_string("admin/figures/checks.html", {"checks": report.checks})
