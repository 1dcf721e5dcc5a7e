"""Random edits here and in a chat, with swipes and merges between them."""

import json
import re
from itertools import count
from random import Random

import pytest

from prompthistory import queries
from prompthistory.core.tags import prompts_in, replace_prompts, write_tag
from prompthistory.models import GeneratedImage, Message, PromptPosition, PromptVersion
from prompthistory.services import documents
from prompthistory.services.importing import Upload, preview_import, undo_merge
from proofplate.teams.audit.verify import verify_team
from tests.prompthistory.samples import (
    assert_text_and_history_agree,
    chat,
    edit,
    element,
    exported,
    imported,
    paint,
    positions_of,
    said,
    story_of,
)

SENTENCE = re.compile(r"Line \w+ of \w+\.")


class Writers:
    """One in SillyTavern and one here. Every sentence, prompt and picture is unlike any other."""

    def __init__(self, seed, editor, team):
        self.random, self.numbers, self.editor = Random(seed), count(), editor
        self.lines = [self.new_line() for _ in range(3)]
        self.document = imported(editor, team, self.file()).document
        # Each sentence written here, and the number of its message.
        self.ours = {}

    def sentence(self):
        return f"Line a{next(self.numbers)} of b{next(self.numbers)}."

    def tag(self):
        picture = element(f"/{next(self.numbers)}.png") * self.random.randrange(2)
        return write_tag(f"p{next(self.numbers)}") + picture

    def reply(self):
        return f"{self.sentence()} {self.sentence()} {self.tag()} {self.sentence()}"

    def new_line(self):
        return {"swipes": [self.reply()], "swipe_id": 0, "send_date": f"t{next(self.numbers)}"}

    def texts(self):
        return [line["swipes"][line["swipe_id"]] for line in self.lines]

    def file(self):
        return chat(*(said(t, **line) for t, line in zip(self.texts(), self.lines, strict=True)))

    def added_to(self, text, new):
        at = self.random.choice([match.end() for match in SENTENCE.finditer(text)])
        return f"{text[:at]} {new}{text[at:]}"

    def change_the_chat(self):
        line = self.random.choice(self.lines[1:])
        swipes, active = line["swipes"], line["swipe_id"]
        match self.random.randrange(6):
            case 0:
                self.lines.append(self.new_line())
            case 1:
                swipes[active] = self.added_to(swipes[active], self.sentence())
            case 2:
                swipes[active] = self.added_to(swipes[active], f"{self.tag()} {self.sentence()}")
            case 3:
                index = self.random.randrange(len(prompts_in(swipes[active])))
                swipes[active] = replace_prompts(swipes[active], {index: f"p{next(self.numbers)}"})
            case 4:
                swipes.append(self.reply())
                line["swipe_id"] = len(swipes) - 1
            case 5:
                line["swipe_id"] = self.random.randrange(len(swipes))

    def change_the_document(self):
        position = self.random.choice(positions_of(self.document))
        match self.random.randrange(3):
            case 0:
                edit(self.editor, position, f"p{next(self.numbers)}")
            case 1:
                paint(self.editor, position)
            case 2:
                message, sentence = position.message, self.sentence()
                documents.edit_message(self.editor, message, self.added_to(message.text, sentence))
                self.ours[sentence] = message.number


def rows():
    """Every stored value, but for the revisions, which only ever count up."""
    return [
        [row | {"revision": 0} for row in model.objects.order_by("pk").values()]
        for model in (Message, PromptPosition, PromptVersion, GeneratedImage)
    ]


def merge_and_check(writers, editor, team):
    document, file = writers.document, writers.file()
    before, before_bytes, tagged = (
        rows(),
        exported(editor, document, "json"),
        positions_of(document),
    )
    swipes_before = [m.fields["swipe_id"] for m in document.messages.order_by("number")]
    preview = preview_import(editor, document, Upload("chat.jsonl", file))
    imported(editor, team, file, into=document)
    undo_merge(editor, document)
    assert (rows(), exported(editor, document, "json")) == (before, before_bytes)

    record = imported(editor, team, file, into=document)
    assert (record.changes, record.counts) == (preview.changes, preview.counts)
    assert_text_and_history_agree(document)
    story = story_of(document)
    assert len(story) == len(writers.lines)
    in_conflict = {
        c["messageId"]
        for c in record.changes
        if c["kind"] == "conflict" and c["promptIndex"] is None
    }
    for number, text in enumerate(writers.texts()):
        if number not in in_conflict:
            assert set(SENTENCE.findall(text)) <= set(SENTENCE.findall(story[number]))
    assert all(sentence in story[number] for sentence, number in writers.ours.items())
    assert all(len(found := SENTENCE.findall(text)) == len(set(found)) for text in story)

    after = rows()
    for old, new in zip(before[2:], after[2:], strict=True):
        assert {row["id"] for row in old} <= {row["id"] for row in new}
    history = json.dumps(json.loads(exported(editor, document, "json"))["positions"])
    for brought in re.findall(r'"p\d+"|"/\d+\.png"', "".join(writers.texts())):
        assert brought in history
    for position in tagged:
        if (
            writers.lines[position.message_number]["swipe_id"]
            == swipes_before[position.message_number]
        ):
            assert queries.positions().get(pk=position.pk).removed_at is None
    assert not any(preview_import(editor, document, Upload("a.jsonl", file)).counts.values())


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 25))]
)
def test_merges_lose_nothing_and_each_can_be_undone(seed, editor, team):
    writers = Writers(seed, editor, team)
    for _ in range(5):
        for _ in range(writers.random.randrange(1, 7)):
            writers.random.choice([writers.change_the_chat, writers.change_the_document])()
        merge_and_check(writers, editor, team)
    assert verify_team(team).problem is None
