from difflib import get_close_matches

from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import (
    Check,
    Finding,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
)
from figures.core.scene.model import Shape

MOST_NAMED = 30


def find(subject: MapSubject) -> Finding:
    content, join = subject.content, subject.content.join
    if join is None:
        return not_applicable("Points are placed by their coordinates.")
    drawn = {shape.series for shape in subject.scene.find(Shape, "region")}
    in_view = {item for ground in subject.meant for item in ground.regions}
    if lost := sorted(in_view - drawn):
        names = quoted(content.names[content.regions[item]] for item in lost)
        return failed(f"Joined, but not drawn: {names}.")
    summary = f"{join.matched:,} of {len(join.matches):,} regions are joined to an outline."
    if join.unmatched:
        summary += f" Unmatched: {quoted(join.unmatched, MOST_NAMED)}."
    if content.nameless:
        summary += f" With a value but no region: {', '.join(content.nameless[:MOST_NAMED])}."
    if subject.options.allow_unmatched or not (join.unmatched or content.nameless):
        return passed(summary)
    taken = set(content.regions.tolist())
    free = [name for outline, name in enumerate(join.names) if outline not in taken]
    guesses = "".join(
        f" The outline of “{name}” has no area." if name == meant else f" Is “{name}” “{meant}”?"
        for name in join.unmatched[:4]
        for meant in get_close_matches(name[:200], free, n=1, cutoff=0.8)
    )
    return failed(
        f"{summary}{guesses} Mend names with data.rename, or set map.allowUnmatched to leave "
        "these rows out."
    )


CHECK = Check(
    "region_join",
    "hard",
    gettext_noop("Regions joined"),
    gettext_noop(
        "Every row of a choropleth is joined to an outline, and is drawn. Rows that are not are "
        "named, and fail unless `allowUnmatched` is set."
    ),
    repair="None: a region is never guessed.",
    find=find,
)
