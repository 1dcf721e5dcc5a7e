"""Asking a model for a better prompt, and reading its reply."""

import re

from prompthistory.core.tags import clean_prompt, escape, normalise, prompts_in, storable, unescape
from prompthistory.core.wording import gettext as _
from proofplate import limits
from proofplate.errors import Refusal
from proofplate.providers.replies import without_reasoning

PROMPT = "{{{currentPrompt}}}"
FEEDBACK = "{{{userFeedback}}}"
DEFAULT_TEMPLATE = f"""\
A writer is illustrating a story, and wants one picture changed.

The prompt that made the picture:
<!--img-prompt="{PROMPT}"-->

What the writer says about it:
{FEEDBACK}

Rewrite the prompt so that the next picture answers this. Keep every detail that the writer did \
not ask to change, with any quoted words and anything that must be left out. Keep the prompt's \
language and form: a list of tags stays a list of tags.

Reply with one tag and nothing else, putting a backslash before any quote inside it:
<!--img-prompt="the rewritten prompt"-->
"""

_PLACEHOLDER = re.compile(r"\{\{\{\w*\}\}\}")
# Models pad the comment, curl its quotes, or forget to escape those inside.
_LOOSE_TAG = re.compile(
    r"""<!--\s*img[-_]prompt\s*=\s*["“]((?:(?!<!--).)*?)["”]\s*-->""", re.DOTALL
)


def clean_template(template: str) -> str:
    limits.PROMPT_CHARACTERS.enforce(len(template), "The template", field="text")
    found = _PLACEHOLDER.findall(storable(template, "text"))
    if unknown := [name for name in found if name not in (PROMPT, FEEDBACK)]:
        raise Refusal(
            _("%(name)s is not a placeholder.") % {"name": unknown[0]},
            field="text",
            suggestion=_("Use %(prompt)s and %(feedback)s.")
            % {"prompt": PROMPT, "feedback": FEEDBACK},
        )
    for name in (PROMPT, FEEDBACK):
        if name not in found:
            raise Refusal(_("The template must contain %(name)s.") % {"name": name}, field="text")
    if not re.search("img[-_]prompt", template):
        raise Refusal(
            _("The template must show the tag that the model is to reply with."),
            field="text",
            suggestion='<!--img-prompt="the rewritten prompt"-->',
        )
    return template


def fill_template(template: str, prompt: str, feedback: str) -> str:
    """One pass, so that a placeholder inside the prompt or the feedback stays as typed."""
    values = {PROMPT: escape(prompt), FEEDBACK: feedback}
    return _PLACEHOLDER.sub(lambda match: values.get(match[0], match[0]), template)


def read_reply(reply: str, *, current: str, template: str) -> str:
    """The new prompt in a model's reply. Its thoughts, and what it merely echoes, do not count."""
    answer = without_reasoning(reply)
    echoes = {current, "", *prompts_in(template)}
    exact = prompts_in(answer)
    loose = [normalise(unescape(written)) for written in _LOOSE_TAG.findall(answer)]
    for found in (exact, loose):
        if fresh := [prompt for prompt in found if prompt not in echoes]:
            return _usable(fresh[-1])
    if current in exact + loose:
        raise Refusal(
            _("The model gave the same prompt back, so nothing was changed."),
            code="provider_failed",
            suggestion=_("Say more exactly what should be different."),
        )
    raise Refusal(
        _("The model's reply held no new prompt, so nothing was changed."),
        code="provider_failed",
        suggestion=_("Try again, or choose a stronger writer model."),
    )


def _usable(prompt: str) -> str:
    """A fault in it is the model's, and must not read as one in the request."""
    try:
        return clean_prompt(prompt)
    except Refusal as refusal:
        raise Refusal(
            _("The model's prompt could not be used, so nothing was changed. %s") % refusal.message,
            code="provider_failed",
            suggestion=_("Try again, or choose a stronger writer model."),
        ) from None
