"""What a caption says of rows that are no observations, and what is asked of doubtful ones."""

from figures.caveats import Caveat
from figures.tables.layout import Layout
from figures.tables.table import Doubt, Table
from figures.tables.wording import counted, listed, quoted
from proofplate.errors import Answer

_MOST_NAMED = 4
_MOST_ANSWERS = 12


def caveats_about(layout: Layout) -> list[Caveat]:
    caveats = []
    if rows := layout.summaries.certain:
        labels = list(dict.fromkeys(row.label.rstrip(":= ") for row in rows if row.label))
        named = f" ({', '.join(labels[:_MOST_NAMED])}{', …' * (len(labels) > _MOST_NAMED)})"
        text = (
            f"The table's {counted(len(rows), 'summary row').removeprefix('1 ')}"
            f"{named if labels else ''} {'is' if len(rows) == 1 else 'are'} left out"
        )
        caveats.append(Caveat("left_out", text, len(rows)))
    if layout.header.numbers and not layout.header.headings:
        text = "A row of numbers under the table's column names is taken as a heading, not as data"
        caveats.append(Caveat("assumed", text, 1))
    return caveats


def doubts_about(layout: Layout, table: Table, place: str) -> list[Doubt]:
    first, doubts = table.columns[0].name, []
    if row := layout.header.doubtful:
        height = layout.header.end - layout.header.top
        doubts.append(
            Doubt(
                [first],
                f"{place.capitalize()} {row.line} ({quoted(row.text)}) has no value of "
                f"{quoted(first)}. It could be part of the header, or readings.",
                [
                    Answer("Part of the header", {"data": {"headerRows": height + 1}}),
                    Answer("Readings", {"data": {"headerRows": height}}),
                ],
                "data.headerRows",
                f"Set data.headerRows to {height + 1} for a header, or to {height} for readings.",
            )
        )
    doubts += [
        Doubt(
            [first],
            f"The row {quoted(summary.label)} looks like a summary, but does not add up from "
            "the other rows. It could be a summary, or an observation.",
            [
                Answer("A summary: leave it out", {"data": {"summaryRows": "omit"}}),
                Answer("An observation", {"data": {"summaryRows": "keep"}}),
            ],
            "data.summaryRows",
            'Set data.summaryRows to "omit" or "keep".',
        )
        for summary in layout.summaries.doubtful[:1]
    ]
    return doubts + ([_about_sections(table)] if layout.sections else [])


def _about_sections(table: Table) -> Doubt:
    first, section = table.columns[0], table.columns[-1]
    titles = section.categories().names
    has_own_names = first.holds_names and len(first.categories().names) == table.row_count

    def only(names: list[str]) -> dict[str, object]:
        return {"data": {"where": {section.name: names}}}

    return Doubt(
        [section.name, *[first.name] * has_own_names],
        f"The rows stand under the headings {listed(titles)}, and the figure would mix them.",
        [
            Answer("Draw them as groups", {"chart": {"group": section.name}}),
            *(Answer(f"Only {title[:60]}", only([title])) for title in titles[:_MOST_ANSWERS]),
            Answer("Pool them", only(titles)),
        ],
        "chart.group",
        f"The headings are the column {section.name!r}: name it in chart.group, or in data.where.",
    )
