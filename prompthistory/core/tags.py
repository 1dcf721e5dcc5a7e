"""Prompt tags in a story: finding them, writing them, and changing one and nothing else."""

import re
from dataclasses import dataclass

from prompthistory.core.wording import gettext as _
from proofplate import limits
from proofplate.errors import Refusal

_QUOTED = r'"((?:[^"\\]++|\\.)*+)"'
_TAG = re.compile(rf"<!--img-prompt={_QUOTED}\s*-->|<img[-_]prompt={_QUOTED}\s*>", re.DOTALL)
_LONE_BACKSLASH = r"(?<!\\)(?:\\\\)*+\\"
_BEFORE_QUOTE = re.compile(rf'{_LONE_BACKSLASH}(?=")')
_AT_END = re.compile(rf"{_LONE_BACKSLASH}\Z")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# What Python or JavaScript would trim, so that SillyTavern reads the same prompt as we do.
_BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff"


@dataclass(frozen=True)
class Tag:
    prompt: str
    start: int
    end: int
    between_quotes: tuple[int, int]


def find_tags(text: str) -> list[Tag]:
    """The tags in all three spellings, in order. An empty one does not count."""
    tags = []
    for match in _TAG.finditer(text):
        group = 1 if match[1] is not None else 2
        if prompt := unescape(match[group]):
            tags.append(Tag(prompt, match.start(), match.end(), match.span(group)))
    return tags


def prompts_in(text: str) -> list[str]:
    return [tag.prompt for tag in find_tags(text)]


def normalise(prompt: str) -> str:
    """The form that a tag can hold. From then on a prompt is exact."""
    return _BEFORE_QUOTE.sub(r"\g<0> ", prompt.strip(_BLANKS))


def escape(prompt: str) -> str:
    # A final backslash would escape the closing quote. Reading trims the space away again.
    return prompt.replace('"', '\\"') + (" " if _AT_END.search(prompt) else "")


def unescape(written: str) -> str:
    return written.strip(_BLANKS).replace('\\"', '"')


def write_tag(prompt: str) -> str:
    return f'<!--img-prompt="{escape(prompt)}"-->'


def replace_prompts(text: str, by_index: dict[int, str]) -> str:
    """`text` with these tags' prompts changed. Each keeps its spelling; no other byte moves."""
    tags, pieces, done = find_tags(text), [], 0
    for index in sorted(by_index):
        start, end = tags[index].between_quotes
        pieces += [text[done:start], escape(by_index[index])]
        done = end
    changed = "".join([*pieces, text[done:]])
    if prompts_in(changed) != [by_index.get(index, tag.prompt) for index, tag in enumerate(tags)]:
        raise Refusal(
            _("An unfinished tag earlier in the text would swallow this prompt."),
            field="text",
            suggestion=_("Close or remove that tag first."),
        )
    return changed


def split_at_tags(text: str) -> list[str]:
    """The story around the tags: one piece more than there are tags."""
    edges = [0, *(edge for tag in find_tags(text) for edge in (tag.start, tag.end)), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def clean_prompt(prompt: str, field: str = "text") -> str:
    """A user's or a model's prompt, normalised, or a Refusal."""
    prompt = normalise(storable(prompt, field))
    if not prompt:
        raise Refusal(_("The prompt is empty."), field=field)
    limits.PROMPT_CHARACTERS.enforce(len(prompt), "The prompt", field=field)
    return prompt


def storable(text: str, field: str) -> str:
    if _UNSTORABLE.search(text):
        raise Refusal(_("The text holds a NUL or half of a surrogate pair."), field=field)
    return text
