"""The PRISMA 2020 flow of records through a systematic review, new or updated."""

from typing import Any

from figures.core.kinds.diagram.graph import Cell, Graph
from figures.core.kinds.diagram.templates.counts import Counts
from figures.core.kinds.diagram.templates.form import Form, Line, Terms
from proofplate.errors import Refusal

# The other names of each count; first that of the PRISMA2020 R package's table.
KEYS = {
    "databases": "database_results",
    "databasesReasons": "database_specific_results",
    "registers": "register_results",
    "registersReasons": "register_specific_results",
    "identified": "recordsIdentified",
    "duplicates": "duplicatesRemoved",
    "automation": "excluded_automatic",
    "removedOther": "excluded_other",
    "screened": "records_screened",
    "excluded": "records_excluded",
    "sought": "dbr_sought_reports reportsSought",
    "notRetrieved": "dbr_notretrieved_reports reportsNotRetrieved",
    "assessed": "dbr_assessed reportsAssessed",
    "reportsExcluded": "dbr_excluded",
    "websites": "website_results",
    "organisations": "organisation_results organizations",
    "citations": "citations_results",
    "otherSought": "other_sought_reports",
    "otherNotRetrieved": "other_notretrieved_reports",
    "otherAssessed": "",
    "otherExcluded": "",
    "included": "new_studies studiesIncluded includedStudies",
    "includedReports": "new_reports reportsIncluded",
    "previousStudies": "",
    "previousReports": "",
    "totalStudies": "",
    "totalReports": "",
    "metaAnalysisStudies": "total_studies_ma",
    "metaAnalysisReports": "total_reports_ma",
}
_OTHER = ("websites", "organisations", "citations", *(k for k in KEYS if k.startswith("other")))
_PREVIOUS = ("previousStudies", "previousReports")
HEADING, IDENTIFIED, SCREENED, SOUGHT, ASSESSED, INCLUDED, TOTAL, POOLED = range(8)


def prisma(given: dict[str, Any], field: str) -> Graph:
    return _Review(Counts(given, KEYS, field), Form(field)).form.graph


class _Review:
    def __init__(self, counts: Counts, form: Form) -> None:
        self.counts, self.form = counts, form
        self.is_update = self._uses("previous studies", *_PREVIOUS)
        self.left = int(self.is_update)
        self.new = "new " if self.is_update else ""
        entering, leaving = self._databases()
        if self._uses("other methods", *_OTHER):
            more_entering, more_leaving = self._other_methods()
            entering, leaving = entering + more_entering, leaving + more_leaving
        self._included(entering, leaving)
        form.phase("Identification", IDENTIFIED, IDENTIFIED)
        form.phase("Screening", SCREENED, ASSESSED)
        form.phase("Included", INCLUDED, POOLED)

    def _uses(self, part: str, *keys: str) -> bool:
        """The R package's table has a 0 for each count of a part that a review does not have."""
        counts = [count for key in keys if (count := self.counts.get(key))]
        if counts and not any(count.total for count in counts):
            self.form.graph.notes.append(f"Every count for {part} is 0, so that part is not drawn.")
        return any(count.total for count in counts)

    def _line(self, text: str, key: str) -> Line:
        return text, self.counts.get(key)

    def _cell(self, row: int, column: int = 0) -> Cell:
        return Cell(row, self.left + column, self.left + column + 1)

    def _databases(self) -> tuple[Terms, Terms]:
        form, line = self.form, self._line
        heading = f"Identification of {self.new}studies via databases and registers"
        form.heading(heading, Cell(HEADING, self.left, self.left + 2))
        sources = [line("Databases", "databases"), line("Registers", "registers")]
        if any(count for _, count in sources):
            whole, *found = form.box(
                "identified",
                self._cell(IDENTIFIED),
                line("In all", "identified"),
                *sources,
                lead="Records identified from:",
            )
            form.balance(whole, sum(found, ()))
        else:
            count = self.counts.get("identified") or self.counts.need("databases")
            found = form.box("identified", self._cell(IDENTIFIED), ("Records identified", count))
        removed = form.box(
            "removed",
            self._cell(IDENTIFIED, 1),
            line("Duplicate records removed", "duplicates"),
            line("Records marked as ineligible by automation tools", "automation"),
            line("Records removed for other reasons", "removedOther"),
            lead="Records removed *before screening*:",
        )
        form.chain("identified", "removed")
        self.counts.need("screened")
        steps = [
            (SCREENED, "screened", "excluded"),
            (SOUGHT, "sought", "notRetrieved"),
            (ASSESSED, "assessed", "reportsExcluded"),
        ]
        return self._sift(steps, 0, sum(found, ()), sum(removed, ()))

    def _other_methods(self) -> tuple[Terms, Terms]:
        form, line = self.form, self._line
        heading = f"Identification of {self.new}studies via other methods"
        form.heading(heading, Cell(HEADING, self.left + 2, self.left + 4))
        found = form.box(
            "otherIdentified",
            self._cell(IDENTIFIED, 2),
            line("Websites", "websites"),
            line("Organisations", "organisations"),
            line("Citation searching", "citations"),
            lead="Records identified from:",
        )
        self.counts.need("otherAssessed")
        steps = [
            (SOUGHT, "otherSought", "otherNotRetrieved"),
            (ASSESSED, "otherAssessed", "otherExcluded"),
        ]
        return self._sift(steps, 2, sum(found, ()), ())

    def _sift(
        self, steps: list[tuple[int, str, str]], column: int, entering: Terms, leaving: Terms
    ) -> tuple[Terms, Terms]:
        """Draws the steps, and gives what enters the last one and what leaves it."""
        words = {
            SCREENED: ("Records screened", "Records excluded"),
            SOUGHT: ("Reports sought for retrieval", "Reports not retrieved"),
            ASSESSED: ("Reports assessed for eligibility", "Reports excluded"),
        }
        # Records found by other methods are screened with no box to say so.
        is_exact = not column
        for row, key, loss in steps:
            if self.counts.get(key) or self.counts.get(loss):
                step = self.counts.need(key)
                [kept] = self.form.box(key, self._cell(row, column), (words[row][0], step))
                self.form.balance(entering, leaving + kept, "equal" if is_exact else "at_most")
                [leaving] = self.form.box(
                    loss, self._cell(row, column + 1), self._line(words[row][1], loss)
                )
                self.form.chain(key, loss)
                entering, is_exact = kept, True
        return entering, leaving

    def _included(self, entering: Terms, leaving: Terms) -> None:
        form, line = self.form, self._line
        studies, reports = form.box(
            "included",
            self._cell(INCLUDED),
            (f"{self.new}studies included in review".capitalize(), self.counts.need("included")),
            line(f"Reports of {self.new}included studies", "includedReports"),
        )
        form.balance(entering, leaving + (reports or studies), "equal" if reports else "studies")
        form.chain("identified", "screened", "sought", "assessed", "included")
        form.chain("otherIdentified", "otherSought", "otherAssessed", "included", aside=True)
        in_all = self._updated(studies, reports) if self.is_update else [studies, reports]
        if not self.is_update and self.counts.given.keys() & {"totalStudies", "totalReports"}:
            self._refuse_other_totals()
            form.graph.notes.append("With no previous studies, the totals are not drawn.")
        if self._uses("the meta-analysis", "metaAnalysisStudies", "metaAnalysisReports"):
            pooled = form.box(
                "pooled",
                self._cell(POOLED),
                line("Studies included in meta-analysis", "metaAnalysisStudies"),
                line("Reports of studies in meta-analysis", "metaAnalysisReports"),
            )
            form.chain("total" if self.is_update else "included", "pooled")
            for whole, part in zip(in_all, pooled, strict=True):
                form.balance(whole, part, "at_most")

    def _refuse_other_totals(self) -> None:
        for key, own in (("totalStudies", "included"), ("totalReports", "includedReports")):
            total, new = self.counts.get(key), self.counts.get(own)
            if total and new and total.total not in {0, new.total}:
                raise Refusal(
                    f"{key!r} is {total.total:,} and {own!r} is {new.total:,}, but the review has "
                    "no previous studies.",
                    field=self.counts.given[key][0],
                    suggestion="Give previousStudies, or leave the totals out.",
                )

    def _updated(self, studies: Terms, reports: Terms) -> list[Terms]:
        form, line = self.form, self._line
        form.heading("Previous studies", Cell(HEADING, 0, 1))
        previous = form.box(
            "previous",
            Cell(IDENTIFIED, 0, 1),
            line("Studies included in previous version of review", "previousStudies"),
            line("Reports of studies included in previous version of review", "previousReports"),
        )
        totals = form.box(
            "total",
            self._cell(TOTAL),
            ("Total studies included in review", self.counts.need("totalStudies")),
            line("Reports of total included studies", "totalReports"),
        )
        form.chain("included", "total")
        form.chain("previous", "total", aside=True)
        for total, old, new in zip(totals, previous, (studies, reports), strict=True):
            form.balance(total, old + new, "equal" if old and new else "at_most")
        return totals
