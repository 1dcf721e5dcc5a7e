"""Pages of a list that may be too long to count."""

from functools import cached_property
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

PAGES_AHEAD = 4


class AtLeast(int):
    """A count that stopped early. Every template, the admin's too, prints it as "120+"."""

    def __str__(self) -> str:
        return f"{int(self)}+"


class LookAheadPaginator(Paginator):  # type: ignore[type-arg]
    """Counts only a few pages past the one asked for, so a long list costs no more."""

    def __init__(self, rows: QuerySet[Any], per_page: int, asked: str | None) -> None:
        super().__init__(rows, per_page)
        number = int(asked) if asked and asked.isdecimal() and len(asked) < 10 else 1
        self.rows, self.horizon = rows, (number + PAGES_AHEAD) * per_page

    @cached_property
    def count(self) -> int:
        seen = self.rows.order_by().values("pk")[: self.horizon + 1].count()
        return AtLeast(self.horizon) if seen > self.horizon else seen

    def page(self, number: int | str) -> "Page[Any]":
        page = super().page(number)
        page.object_list = with_joins(self.rows, page.object_list)
        return page

    @property
    def is_cut_short(self) -> bool:
        return isinstance(self.count, AtLeast)


def with_joins(rows: QuerySet[Any], part: Any) -> Any:
    """The slice `part` of `rows`, found by id first. With its joins, SQLite may sort the lot."""
    if not rows.query.select_related:
        return part
    return rows.filter(pk__in=list(part.values_list("pk", flat=True)))


def asked_page(request: HttpRequest, rows: QuerySet[Any], per_page: int) -> "Page[Any]":
    asked = request.GET.get("page")
    return LookAheadPaginator(rows, per_page, asked).get_page(asked)
