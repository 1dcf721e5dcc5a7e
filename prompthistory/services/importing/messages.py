"""Adding a file's messages to a document. A first import is a merge into an empty one.

What the document has seen before is never taken again, so an old file undoes nothing.
"""

from collections import defaultdict
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from prompthistory.actions import HistoryAction
from prompthistory.matching import follow_tags
from prompthistory.models import Message, PromptPosition
from prompthistory.records import PositionRecord, story_fingerprint
from prompthistory.services.importing.histories import Histories
from prompthistory.services.snapshot import Snapshot
from prompthistory.services.tagging import remove_position
from prompthistory.tags import prompts_in, replace_prompts, split_at_tags
from prompthistory.transfer.aligning import Line, align
from prompthistory.transfer.reconciling import Arrival, Slot
from proofplate.errors import Refusal
from proofplate.inserting import insert_rows
from proofplate.teams.audit import audit
from proofplate.teams.models import User

Pair = tuple[Message | None, Arrival | None]


class Merge:
    def __init__(
        self, actor: User, ours: Snapshot, histories: Histories, stories_seen_by_file: list[str]
    ) -> None:
        self.actor, self.ours, self.histories = actor, ours, histories
        self.stories_seen_by_file = set(stories_seen_by_file)
        self.notes: list[str] = []
        self.added: list[Message] = []
        self.changed = 0
        # Each position is paired with at most one of the file's histories.
        self.paired: set[UUID] = set()
        self.by_text: dict[str, list[PromptPosition]] = defaultdict(list)
        for position in self.ours.positions:
            for version in self.ours.versions[position.pk]:
                self.by_text[version.text].append(position)

    def run(self, arrivals: list[Arrival], left_over: list[PositionRecord]) -> None:
        """Rows that the document has are changed now. New ones are inserted by `save`."""
        for number, (message, arrival) in enumerate(self._in_order(arrivals)):
            if message:
                self._renumber(message, number)
            if message and arrival:
                self._merge_message(message, arrival)
            elif arrival:
                self._add_message(arrival, number)
        for history in left_over:
            self._keep_aside(Slot(history))
        if missing := self.histories.count_missing_files():
            note = _(
                "Pictures that came only as links: %d. Import again with their ZIP to see them."
            )
            self.notes.append(note % missing)

    def save(self) -> None:
        insert_rows(self.added)
        self.histories.save()

    def counts(self) -> dict[str, int]:
        messages = {"messages": len(self.added), "changedMessages": self.changed}
        return messages | self.histories.counts()

    def _in_order(self, arrivals: list[Arrival]) -> list[Pair]:
        """Every message of the merged document: ours, the file's, or the two versions of one."""
        ours = self.ours.messages
        lines = [Line(a.text, a.fields, [story_fingerprint(a.text)]) for a in arrivals]
        pairs = align([Line(m.text, m.fields, m.stories) for m in ours], lines)
        if ours and not pairs:
            raise Refusal(
                _("This file has no message in common with the document."),
                field="file",
                suggestion=_("Import it as a new document."),
            )
        for theirs, at in pairs.items():
            if not arrivals[theirs].fields and pairs.get(theirs + 1) != at + 1:
                _refuse_if_joined(arrivals[theirs].text, ours[at : at + 2])
        deleted = {
            (story, str(message.fields.get("send_date")))
            for message in self.ours.deleted_messages
            for story in message.stories
        }
        order: list[Pair] = []
        waiting: list[Pair] = []
        done = 0
        for index, arrival in enumerate(arrivals):
            if (own := pairs.get(index)) is not None:
                order += [*((m, None) for m in ours[done:own]), *waiting, (ours[own], arrival)]
                waiting, done = [], own + 1
            elif (lines[index].stories[0], str(arrival.fields.get("send_date"))) not in deleted:
                waiting.append((None, arrival))
        return [*order, *((message, None) for message in ours[done:]), *waiting]

    def _renumber(self, message: Message, number: int) -> None:
        if message.number != number:
            message.number = number
            message.save(update_fields=["number"])
            for position in self.ours.tagged[message.pk]:
                position.message_number = number
                position.save(update_fields=["message_number"])

    def _add_message(self, arrival: Arrival, number: int) -> None:
        message = Message(document=self.ours.document, number=number, fields=arrival.fields)
        message.set_text(arrival.text)
        self.added.append(message)
        for index, slot in enumerate(arrival.slots):
            self._place(self.histories.new_position(slot), message, index)

    def _merge_message(self, message: Message, arrival: Arrival) -> None:
        """The words and each prompt are merged apart, so either side may have changed either."""
        tagged, story = self.ours.tagged[message.pk], story_fingerprint(arrival.text)
        is_same_story = story == message.stories[-1]
        takes_story = story not in message.stories and self._may_reword(message)
        followed = (
            {index: index for index in range(len(tagged))}
            if is_same_story
            else follow_tags(message.text, arrival.text)
        )
        positions = []
        for index, slot in enumerate(arrival.slots):
            if index in followed:
                positions.append(tagged[followed[index]])
                self.paired.add(positions[-1].pk)
                self.histories.add_to(positions[-1], slot)
            elif takes_story:
                positions.append(self.histories.new_position(slot))
            else:
                self._keep_aside(slot)
        if takes_story:
            for index in sorted(set(range(len(tagged))) - set(followed.values())):
                remove_position(self.actor, tagged[index])
            for index, position in enumerate(positions):
                self._place(position, message, index)
            message.is_reworded_here = False
        if (takes_story or is_same_story) and arrival.fields not in ({}, message.fields):
            message.fields = arrival.fields
            message.save(update_fields=["fields"])
        if takes_story:
            self._rewrite(message, arrival.text, positions)
        else:
            self._rewrite(message, message.text, tagged)

    def _may_reword(self, message: Message) -> bool:
        if not message.is_reworded_here or message.stories[-1] in self.stories_seen_by_file:
            return True
        note = _("Message %d was reworded both here and in the file. The wording here was kept.")
        self.notes.append(note % (message.number + 1))
        return False

    def _rewrite(self, message: Message, text: str, positions: list[PromptPosition]) -> None:
        """Give the message this text, with each tag holding its position's current prompt."""
        current = [position.current_version.text for position in positions]
        pairs = enumerate(zip(prompts_in(text), current, strict=True))
        text = replace_prompts(text, {index: new for index, (old, new) in pairs if old != new})
        if text != message.text:
            change = {"before": {"text": message.text}, "after": {"text": text}}
            message.set_text(text)
            message.revision += 1
            message.save()
            audit(self.actor, HistoryAction.MESSAGE_EDITED, message, **change)
            self.changed += 1

    def _place(self, position: PromptPosition, message: Message, index: int) -> None:
        position.message, position.message_number = message, message.number
        position.prompt_index = index
        if not position._state.adding:
            position.save(update_fields=["message_number", "prompt_index"])

    def _keep_aside(self, slot: Slot) -> None:
        """A history with no tag in the text. The document may have it already."""
        same = self.by_text[slot.history.versions[0].text]
        if known := next((position for position in same if position.pk not in self.paired), None):
            self.paired.add(known.pk)
            self.histories.add_to(known, slot, moves_pointer=known.removed_at is not None)
        else:
            self.histories.new_position(slot).removed_at = timezone.now()


def _refuse_if_joined(text: str, messages: list[Message]) -> None:
    """Markdown has no mark between messages. Taken for the first, it would repeat the next."""
    first, *following = messages
    for message in following:
        lines = (line for piece in split_at_tags(message.text) for line in piece.splitlines())
        clues = [line.strip() for line in lines] + prompts_in(message.text)
        own_clues = [clue for clue in clues if clue not in first.text]
        if 2 * sum(clue in text for clue in own_clues) > len(own_clues):
            raise Refusal(
                _("This file joins several of the document's messages into one text."),
                field="file",
                suggestion=_("Import it as a new document."),
            )
