"""Where each figure of a manuscript stands."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from django.utils.translation import gettext as _

from figures.core.graphics.text.prose import GAP
from figures.core.qa.check import quoted
from figures.models import FigureSpec, Verdict
from figures.models.manuscripts import Manuscript, ManuscriptFigure
from figures.services.manuscripts import legends
from figures.services.manuscripts.corrections import CorrectedPanel, corrected_panels
from figures.services.manuscripts.finding import entries_of


@dataclass(frozen=True)
class Obstacle:
    """What stops an export."""

    message: str
    can_override: bool = True


@dataclass(frozen=True)
class Standing:
    entry: ManuscriptFigure

    @property
    def approval(self) -> Literal["approved", "lapsed", "none"]:
        return (
            "approved" if self.entry.approval else "lapsed" if self.entry.last_approval else "none"
        )

    @property
    def newer_version(self) -> FigureSpec | None:
        figure = self.entry.version.figure
        if figure.deleted_at or self.entry.refit_id or figure.current_id == self.entry.version_id:
            return None
        return figure.current if figure.current_version.result else None

    @cached_property
    def corrected_panels(self) -> list[CorrectedPanel]:
        return corrected_panels(self.entry.version)

    @property
    def fits_journal(self) -> bool:
        """Made for the journal, and seen to keep its rules."""
        checks = self.entry.metadata.get("checks", [])
        kept = any(each["id"] == "journal_rules" and each["status"] == "pass" for each in checks)
        return self.entry.is_made_for_journal and kept

    @cached_property
    def disagreements(self) -> list[str]:
        """Between the figure and the words that the manuscript has for it."""
        return legends.disagreements(self.entry)

    @cached_property
    def missing_sentences(self) -> list[str]:
        return legends.missing_sentences(self.entry)

    @property
    def has_gap(self) -> bool:
        return GAP in self.entry.caption

    @property
    def obstacle(self) -> Obstacle | None:
        """None too while the figure is being drawn, when it is too early to say."""
        entry, version = self.entry, self.entry.version
        if version.figure.deleted_at:
            message = _("It has been deleted. An editor can restore it from the team's bin.")
            return Obstacle(message, can_override=False)
        if entry.is_working:
            return None
        if not version.result:
            return Obstacle(_("It could not be drawn."), can_override=False)
        if self.has_gap:
            message = _("Its caption still says “%s”. Put what the picture shows in place of that.")
            return Obstacle(message % GAP, can_override=False)
        problems = [] if version.verdict == Verdict.PASS else [self._shortfall()]
        problems += self.disagreements[:3]
        if unchecked := legends.unchecked_results(entry):
            message = _("Its caption gives results that the figure does not show: %s.")
            problems.append(message % quoted(unchecked))
        if not entry.is_made_for_journal:
            problems.append(_("It was not made for %s.") % entry.manuscript.journal_title)
        return Obstacle(" ".join(problems)) if problems else None

    def _shortfall(self) -> str:
        def with_status(status: str) -> str:
            checks = self.entry.metadata["checks"]
            return ", ".join(check["id"] for check in checks if check["status"] == status)

        match self.entry.version.verdict:
            case Verdict.FAIL:
                return _("It failed its checks (%s).") % (
                    with_status("fail") or with_status("warn")
                )
            case Verdict.INCOMPLETE:
                return _("Some checks could not be made (%s).") % with_status("unchecked")
        return _("It was not checked.")


def board_of(manuscript: Manuscript) -> list[Standing]:
    legends.review_ahead(entries := entries_of(manuscript))
    return [Standing(entry) for entry in entries]
