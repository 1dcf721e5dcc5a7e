from figures.core.kinds.illustration.judging import verdict_on
from figures.core.kinds.illustration.loop_settings import edit_mode_of
from figures.core.kinds.illustration.subject import IllustrationSubject
from figures.core.qa.check import Check, Finding, gettext_noop, not_applicable


def find(subject: IllustrationSubject) -> Finding:
    if edit_mode_of(subject.spec) != "strict":
        return not_applicable("It is no strict edit of an input image.")
    praise = "that the input image's framing, layout and style are kept"
    unasked = "No judge compared the picture with the input image."
    return verdict_on(subject.generation, "strict_edit", praise, unasked)


CHECK = Check(
    "strict_edit",
    "hard",
    gettext_noop("True to the input image"),
    gettext_noop(
        "With `editMode` `strict`, the judge model sees the input image beside the picture, and "
        "finds its framing, layout and style kept. Pixels are not compared."
    ),
    repair="None.",
    find=find,
)
