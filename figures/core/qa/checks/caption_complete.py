from figures.core.captions.wording import parts_shown
from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    gettext_noop,
    not_applicable,
    passed,
    warned,
)
from figures.core.qa.subject import Subject


def find(subject: Subject) -> Finding:
    spec = subject.spec
    if not any(each.caption for each in [spec, *spec.panels]):
        return not_applicable("The caption is drafted, with all that was left out or changed.")
    from figures.core.captions.agreement.omissions import omissions  # slow to import
    from figures.core.captions.agreement.review import own_texts

    texts = [x for x in own_texts(spec.caption, "", parts_shown(subject)) if x.key == "caption"]
    silences = []
    for own in texts:
        for each in omissions(own.text, own.parts):
            letter = own.parts[each.place].letter
            said = f"does not say{f' of panel {letter}' if letter else ''}: “{each.text}”"
            said = f"does not describe panel {letter}." if each.is_whole_panel else said
            silences.append(warned(f"{own.name} {said}"))
    if not any(part.drafted.caveats for own in texts for part in own.parts):
        return combined(silences, not_applicable("No values were left out or changed."))
    return combined(silences, passed("The caption mentions what was left out or changed."))


CHECK = Check(
    "caption_complete",
    "soft",
    gettext_noop("Caption tells what was left out"),
    gettext_noop(
        "Your own caption mentions the values that were left out, replaced, capped, cut off or "
        "combined. If it describes panels by their letters, it describes them all."
    ),
    repair="None. The figure's page can add the sentences.",
    find=find,
)
