"""Groups that the table gives as Mean, SD and N under a heading, in place of their replicates."""

from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.types import chart_type
from figures.core.spec.chart import Chart, field_of
from figures.core.spec.normalised import Patch, Spec
from figures.core.stats.comparing import t_975
from figures.core.tables import Categories, Column, Table
from figures.core.tables.caveats import Caveat
from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.structure.replicates import Family
from proofplate.errors import Refusal
from proofplate.wording import quoted, quoted_list

_NAMES = {"sd": "SD", "sem": "SEM", "ci95": "95% CI"}
_GIVEN = ("error_column", "se", "lower", "upper")


def with_own_spread(chart: Chart, table: Table) -> Chart:
    """Means are drawn with the spread that stands beside them, unless another is asked for."""
    families = [table.family(name) for name in chart.y_columns]
    parts = [family.roles for family in families if family and family.kind == "summary"]
    if not parts or chart.error or chart.stacked or chart_type(chart.type).is_grid:
        return chart
    given = [role for role in ("sd", "sem", "cv") if all(role in part for part in parts)]
    if named := chart.error_column or chart.se:
        given = [role for role in given if role == named.casefold()]
    if not given:
        return chart
    spread = "sem" if given[0] == "sem" else "sd"
    return chart.model_copy(update={"error": spread, "error_column": None, "se": None})


def as_rows(spec: Spec, table: Table, found: dict[str, Family]) -> tuple[Patch, Table]:
    """A row for each mean, beside its group and its error; and what puts the request so."""
    chart, kind = spec.chart, chart_type(spec.chart.type)
    families = [found[name] for name in chart.y_columns if name in found]
    _refuse_what_needs_observations(spec, found, families)
    rows = np.tile(np.arange(table.row_count), len(families))
    first = table.column(families[0].roles["mean"], "chart.y").take(rows)
    # Means that are asked for by their own column's name take its place, and so keep that name.
    replaced = first.name if [family.name for family in families] == [first.name] else None
    taken = {column.name for column in table.columns if column.name != replaced}
    added: list[Column] = []

    def add(name: str, values: list[Floats], unit: str | None = None) -> str:
        label = label_and_unit(name)[0]
        while name in taken:
            name += "'"
        numbers = np.concatenate(values)
        added.append(replace(first, name=name, label=label, unit=unit, values=numbers, groups=None))
        return name

    parts = [
        {role: table.column(name, "chart.y").numbers("chart.y") for role, name in f.roles.items()}
        for f in families
    ]
    units = {first.unit or label_and_unit(family.name)[1] for family in families}
    if len(units) > 1:
        raise Refusal("One axis cannot show different units.", field="chart.y")
    y = add("Value" if families[1:] else families[0].name, [p["mean"] for p in parts], units.pop())
    members = [table.column(name, "chart.y") for family in families for name in family.members]
    caveats = [each for member in members for each in member.caveats]
    added[0] = replace(added[0], caveats=[*caveats, _origin(parts)])
    if families[1:]:
        # Its name is ours, and says nothing of what was measured.
        added[0] = replace(added[0], label="")
    changes: dict[str, object] = {"y": y, "error": None}

    if not (kind.is_grid or chart.stacked):
        if spread := chart.error:
            halves = [_half(spread, p, family) for p, family in zip(parts, families, strict=True)]
            changes["error_column"] = add(_NAMES[spread], halves)
        elif all({"lower", "upper"} <= set(part) for part in parts):
            changes["lower"] = add("Lower limit", [part["lower"] for part in parts])
            changes["upper"] = add("Upper limit", [part["upper"] for part in parts])
        elif all({"minus", "plus"} <= set(part) for part in parts):
            changes["lower"] = add("Lower limit", [p["mean"] - p["minus"] for p in parts])
            changes["upper"] = add("Upper limit", [p["mean"] + p["plus"] for p in parts])

    if families[1:] or not chart.x:
        name = add("Group", [part["mean"] for part in parts])
        codes = np.repeat(np.arange(len(families)), table.row_count)
        groups = Categories([label_and_unit(each.name)[0] for each in families], codes)
        added[-1] = replace(added[-1], kind="text", values=None, groups=groups, is_ordered=True)
        if kind.is_grid:
            changes |= {"y": name, "value": y}
        else:
            changes["group" if chart.x else "x"] = name

    of_families = {key: table.family(key) in families for key in spec.data.units}
    given = {y if of_families[key] else key: unit for key, unit in spec.data.units.items()}
    patch: Patch = {field_of(option): value for option, value in changes.items()}
    long = table.take(rows)
    kept = [column for column in long.columns if column.name != replaced]
    long = replace(long, columns=[*kept, *added], families=[])
    return patch | {"data.units": given}, long


def _origin(parts: list[dict[str, Floats]]) -> Caveat:
    sizes = np.concatenate([part.get("n", np.empty(0)) for part in parts])
    sizes = sizes[np.isfinite(sizes)]
    text = "Means are as the table gives them"
    if len(sizes):
        ends = dict.fromkeys(f"{size:g}" for size in (sizes.min(), sizes.max()))
        text += f", each of {' to '.join(ends)} values"
    return Caveat("combined", text)


def _refuse_what_needs_observations(
    spec: Spec, found: dict[str, Family], families: list[Family]
) -> None:
    chart, kind = spec.chart, chart_type(spec.chart.type)
    summary = next(family for family in found.values() if family.kind == "summary")
    holds = f"{quoted(summary.name)} holds means and their spread, not single values"
    options = [o for o in ("compare", "subject", *_GIVEN) if getattr(chart, o)]
    options += ["points"] * bool(chart.points and kind.shows_amounts)
    options += ["group"] * bool(chart.group and chart.x and families[1:])
    if options or not (kind.combines_rows or kind.plots_rows):
        what = field_of(options[0]) if options else f"a {chart.type} chart"
        raise Refusal(
            f"{holds}, so {what} cannot be used.",
            field=field_of(options[0] if options else "type"),
            suggestion="Draw bars or a line, or give a table of the replicates themselves.",
        )
    is_whole = len(families) == len(chart.y_columns) == len(found)
    if not is_whole or any(family.kind != "summary" for family in families):
        raise Refusal(
            f"{holds}, so it can only be a y beside others of its kind.",
            field="chart.y",
            suggestion=f"Name one of its columns: {quoted_list(summary.members)}.",
        )


def _half(spread: str, part: dict[str, Floats], family: Family) -> Floats:
    """How far the error bars reach, worked out from whichever spread the table gives."""
    if spread in part:
        return part[spread]
    with np.errstate(all="ignore"):
        root = np.sqrt(part["n"]) if "n" in part else None
        sd = np.abs(part["mean"]) * part["cv"] / 100 if "cv" in part else part.get("sd")
        if sd is None and root is not None and "sem" in part:
            sd = part["sem"] * root
        if sd is not None and spread == "sd":
            return sd
        if sd is not None and root is not None:
            degrees = np.where(part["n"] > 1, part["n"] - 1, np.nan)
            half: Floats = sd / root * (t_975(degrees) if spread == "ci95" else 1)
            return half
    raise Refusal(
        f"The {_NAMES[spread]} cannot be worked out from {quoted_list(family.members)}.",
        field="chart.error",
        suggestion="Leave chart.error out to draw the table's own spread, or add each group's N.",
    )
