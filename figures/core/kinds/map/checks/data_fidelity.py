from figures.core.kinds.map.fidelity.ground import astray_basemap, astray_graticule
from figures.core.kinds.map.fidelity.keys import check_titles
from figures.core.kinds.map.fidelity.marks import check_points, check_regions
from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import Check, Finding, Unreadable, combined, failed, gettext_noop, passed


def find(subject: MapSubject) -> Finding:
    is_choropleth = subject.options.type == "choropleth"
    try:
        count = check_regions(subject) if is_choropleth else check_points(subject)
        check_titles(subject)
    except Unreadable as error:
        return failed(str(error), error.boxes)
    what = "regions" if is_choropleth else "points"
    findings = [*astray_basemap(subject), *astray_graticule(subject)]
    return combined(findings, passed(f"All {count:,} {what} read back as the table has them."))


CHECK = Check(
    "data_fidelity",
    "hard",
    gettext_noop("Data fidelity"),
    gettext_noop(
        "Each point is at its coordinates and each region has its outline, within the frame that "
        "is drawn. Each has the colour that the drawn key gives its value, the basemap is in its "
        "place, and each label of the graticule stands at the line that it names."
    ),
    repair="None.",
    find=find,
)
