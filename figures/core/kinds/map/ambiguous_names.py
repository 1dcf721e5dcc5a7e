"""Names and codes that are joined to an outline, but may mean another place."""

import re
from collections.abc import Iterator

from figures.core.kinds.map.countries import countries, find_country, folded, places_within
from figures.core.kinds.map.join import Join
from figures.core.kinds.map.source import Source
from figures.core.tables import Column
from figures.core.tables.caveats import Caveat
from proofplate.errors import Answer, Question
from proofplate.wording import listed, quoted_list

_CONGOS = {"COG": "Republic of the Congo", "COD": "Democratic Republic of the Congo"}
_US_STATES = frozenset(
    re.findall(
        r"\w+",
        "AK AL AR AZ CA CO CT DC DE FL GA HI IA ID IL IN KS KY LA MA MD ME MI MN MO MS MT NC ND NE "
        "NH NJ NM NV NY OH OK OR PA PR RI SC SD TN TX UT VA VT WA WI WV WY",
    )
)
_SAYS_STATE = re.compile(r"(?i)(?<!member[ _])(?<![a-z])(states?|st|usps|postal)(?![a-z])")
_SAYS_COUNTRY = re.compile(r"(?i)countr|nation|iso|alpha|land|pays|pa[ií]s")
_TOO_MANY_FOR_CHANCE = 5


def refuse_states_as_countries(column: Column, joined: Join) -> None:
    """CA is California as well as Canada, and Georgia is both too."""
    names = list(joined.matches)
    found = {name: places[0] for name, places in joined.matches.items() if places}
    are_states = all(name.upper() in _US_STATES for name in names)
    is_georgia = [*map(folded, found)] == ["georgia"]
    is_likely = _SAYS_STATE.search(column.name) or (
        not _SAYS_COUNTRY.search(column.name)
        and (joined.unmatched or len(names) >= _TOO_MANY_FOR_CHANCE)
    )
    if not ((are_states or is_georgia) and is_likely):
        return
    codes = {name: countries()[place][-2] for name, place in found.items()}
    meant = [countries()[place][0] for place in found.values()]
    raise Question(
        f"In {column.name!r}, {quoted_list(found, 4)} could be states of the USA, or countries "
        f"({quoted_list(meant, 4)}). Only the outlines of countries are bundled.",
        [Answer("They are countries", {"data": {"rename": {column.name: codes}}})],
        field="map.geometry",
        suggestion="Give the states' outlines as map.geometry, or give countries by their "
        "three-letter codes (data.rename).",
    )


def with_congo_settled(source: Source, column: Column, joined: Join) -> Join:
    """Congo is the ISO name of one of the two, and the everyday name of either."""
    name = next((each for each in joined.matches if folded(each) == "congo"), None)
    places = [find_country(code) for code in _CONGOS]
    if name is None or [places[1]] in joined.matches.values():
        return joined
    groups = column.categories()
    rows = groups.codes == groups.names.index(name)
    cells = [
        cell
        for other in source.table.columns[:60]
        if other.kind == "text" or re.search(r"(?i)iso|m49|code", other.name)
        for cell in other.categories().take(rows).names[:2]
        if folded(cell) != "congo"
    ]
    cells.append(source.table.implied.get("congo", ""))
    stated = [place for place in set(map(find_country, cells)) if place and place in places]
    if len(stated) == 1:
        source.settled["congo"] = list(_CONGOS)[places.index(stated[0])]
        return Join(joined.matches | {name: stated}, joined.names)
    raise Question(
        f"{name!r} could be the {' or the '.join(_CONGOS.values())}.",
        [Answer(x, {"data": {"rename": {column.name: {name: x}}}}) for x in _CONGOS.values()],
        field="data.rename",
        suggestion="Give its full name with data.rename.",
    )


def assumed(joined: Join) -> Iterator[Caveat]:
    if joined.key:
        shared = [name for name, places in joined.matches.items() if places[1:]]
        # Where most names have several outlines, they are of larger regions, as states of counties.
        if shared and len(shared) <= joined.matched / 2:
            text = f"Several outlines share a name and take one value: {listed(sorted(shared))}"
            yield Caveat("assumed", text)
        return
    places = {place for each in joined.matches.values() for place in each}
    if "korea" in map(folded, joined.matches) and find_country("PRK") not in places:
        yield Caveat("assumed", "Korea is taken to be the Republic of Korea")
    if apart := [joined.names[place] for place in places_within() if place in places]:
        verb = "are" if apart[1:] else "is"
        yield Caveat("assumed", f"{listed(apart)} {verb} drawn apart, as in the data")
