"""Long made-up histories in one team. Rows are copied from real ones; no audit hash is valid."""

import random
from collections.abc import Iterator
from copy import copy
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from benchmarks.instances import run_steps
from figures.core.examples import example_request, example_table
from figures.models import Figure
from figures.services.datasets import upload_dataset
from figures.services.figures import create_figure
from prompthistory.models import PromptPosition, PromptText
from prompthistory.services.documents import create_document
from proofplate.teams.models import AuditEntry, AuditLink, Membership

VERSIONS_EACH = 5
POSITIONS_PER_DOCUMENT = 5
COMMON_WORD, RARE_WORD = "seedling", "quillwort"
_WORDS = ["alder", "birch", "heron", "otter", "marsh", "tundra", "basalt", "lichen", "plover"]


class Histories:
    def __init__(self, member: Membership) -> None:
        user, team = member.user, member.team
        dataset = upload_dataset(user, team, *example_table())
        self.version = create_figure(user, team, example_request(dataset.pk))
        run_steps()
        self.version.refresh_from_db()
        document = create_document(user, team, "A story", '<img-prompt="a red fox">')
        self.position = PromptPosition.objects.get(document=document)
        self.entry = AuditEntry.objects.of_team(team).latest("sequence")
        self.sequence, self.size = self.entry.sequence, 0
        self.chance, self.clock = random.Random(1), timezone.now()
        self.rows: dict[Any, list[Any]] = {}
        self.links: list[AuditLink] = []

    def grow(self, size: int) -> None:
        """To `size` figure versions and as many prompt versions, each with an audit entry.

        A tenth of the new ones are one long history, and the rest come five to a figure or prompt.
        """
        new = size - self.size
        lengths = [VERSIONS_EACH] * (new * 9 // 10 // VERSIONS_EACH) + [new // 10]
        for number, length in enumerate(lengths):
            # Only the oldest have the rare word, which is the worst place for a scan to find it.
            word = RARE_WORD if not self.size and number < 3 else COMMON_WORD
            if number % POSITIONS_PER_DOCUMENT == 0:
                document = self._like(self.position.document, title=self._text(word))
                document.updated_at = self.clock
            self.long_figure = self._figure(length, word)
            self.long_position = self._position(document, number, length, word)
        with transaction.atomic():
            for model, rows in self.rows.items():
                model.objects.bulk_create(rows, 2000)
            AuditLink.objects.bulk_create(self.links, 2000)
        self.size, self.rows, self.links = size, {}, []

    def _figure(self, length: int, word: str) -> Figure:
        figure: Figure = self._like(self.version.figure)
        for number, text in self._texts(length, word):
            changes = {"number": number, "title": text, "search_text": text}
            version = self._like(self.version, figure_id=figure.pk, **changes)
            self._log(version, text, "figure", figure)
        figure.current_id, figure.updated_at = version.pk, self.clock
        return figure

    def _position(self, document: Any, number: int, length: int, word: str) -> PromptPosition:
        first = self.position.current_version
        where = {"document_id": document.pk}
        index = number % POSITIONS_PER_DOCUMENT
        message = self._like(self.position.message, number=index, **where)
        position: PromptPosition = self._like(
            self.position, message_id=message.pk, message_number=index, **where
        )
        for count, text in self._texts(length, word):
            prompt = self._like(first.prompt, text=text, sha256=PromptText.digest(text))
            version = self._like(first, position_id=position.pk, number=count, prompt_id=prompt.pk)
            self._log(version, text, "position", position)
        position.current_version_id = version.pk
        return position

    def _log(self, target: Any, text: str, kind: str, owner: Any) -> None:
        self.sequence += 1
        about = {"target_id": str(target.pk), "target_name": text, "after": {"text": text}}
        entry = self._like(self.entry, sequence=self.sequence, **about)
        self.links.append(AuditLink(entry_id=entry.pk, kind=kind, value=str(owner.pk)))

    def _texts(self, length: int, word: str) -> Iterator[tuple[int, str]]:
        return ((number, self._text(word)) for number in range(1, length + 1))

    def _text(self, word: str) -> str:
        return " ".join([word, *self.chance.sample(_WORDS, 4), str(self.chance.getrandbits(48))])

    def _like(self, model: Any, **changes: Any) -> Any:
        self.clock += timedelta(seconds=1)
        row = copy(model)
        vars(row).update(id=uuid4(), created_at=self.clock, **changes)
        self.rows.setdefault(type(row), []).append(row)
        return row
