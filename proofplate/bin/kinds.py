"""What an app tells the bin: the `KINDS` and `RULES` of a module named in `BIN_MODULES`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db.models import Model, QuerySet
from django.urls import reverse

from proofplate.teams.models import TeamQuerySet, TeamScoped, User
from proofplate.web.errors import not_found

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from proofplate.bin.removal import Removal

Table = type[Model]
Ids = list[Any]
Rows = Iterable[QuerySet[Any]]


def _nothing(_: Any) -> Rows:
    return ()


@dataclass(frozen=True)
class Kind:
    """Something that can be deleted. It is in the bin while its `field` holds a time."""

    name: str
    """As in the API's paths, such as "figures"."""
    model: type[TeamScoped]
    delete: Callable[[User, Any], None]
    home: Callable[[Any], str]
    """The path of the page that lists a row."""
    field: str = "deleted_at"
    restore: Callable[[User, Any], None] | None = None
    """Where there is more to it than clearing `field`."""
    only: dict[str, Any] | None = None
    """A filter for the rows that can be reached, if not all can."""
    label: Callable[[Any], str] | None = None
    """What a row is, if its model's name does not say."""
    title: Callable[[Any], str] = str
    """What people know a row by."""
    warning: "StrOrPromise" = ""
    """What its deletion means for the things that use it."""
    is_erasable: bool = True
    erased_with: Callable[[Any], Rows] = _nothing
    """What is erased with a row that was asked for, beside all that links to it."""
    empty: Callable[["Removal", Any], None] | None = None
    """Erases a row's content, and sets its `erased_at`, where the row itself must stay."""
    uploads: str = ""
    """The lookup from a row to the stored files that were brought with it."""

    def label_of(self, row: TeamScoped) -> str:
        return str(self.label(row) if self.label else self.model._meta.verbose_name)

    def rows(self) -> TeamQuerySet[Any]:
        """In the bin or not."""
        return self.model.objects.filter(**self.only or {})

    def live(self) -> TeamQuerySet[Any]:
        return self.rows().filter(**{self.field: None})

    def deleted(self) -> TeamQuerySet[Any]:
        return self.rows().exclude(**{self.field: None})


@dataclass(frozen=True)
class Rule:
    """What foreign keys do not tell of a model. An app may have one for a model below it."""

    model: Table
    used_by: Callable[[Any], Rows] = _nothing
    """What would miss a row, for the warning before it is deleted."""
    takes: Callable[[Ids], Rows] = _nothing
    """What goes with these rows."""
    loose: tuple[str, ...] = ()
    """Its links that are cleared when their target goes. Any other takes the row along."""
    mend: Callable[["Removal", Ids], None] | None = None
    """Puts right what stays, just before these rows go."""
    listed_as: "StrOrPromise" = ""
    """The heading under which a confirmation lists its rows, if it does and they are no kind."""
    is_shared: bool = False
    """Whether a row is kept once for all that link to it, and so goes with the last of them."""


def page(name: str) -> Callable[[Any], str]:
    """A `home` that is the same for every row."""
    return lambda row: reverse(name)


def _declared(name: str) -> list[Any]:
    return [each for app in settings.BIN_MODULES for each in getattr(import_module(app), name)]


@cache
def kinds() -> dict[Table, Kind]:
    return {kind.model: kind for kind in _declared("KINDS")}


@cache
def rules() -> list[Rule]:
    return _declared("RULES")


def kind_named(name: str, *, to_erase: bool = False) -> Kind:
    for kind in kinds().values():
        if kind.name == name and (kind.is_erasable or not to_erase):
            return kind
    raise not_found()


def title_of(row: Model) -> str:
    return kinds()[type(row)].title(row) if type(row) in kinds() else str(row)
