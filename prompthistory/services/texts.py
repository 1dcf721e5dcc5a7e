"""Prompts' words, which a team keeps once."""

from django.db import transaction

from prompthistory.models import PromptText
from proofplate.inserting import insert_rows
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.models import Team

TEXTS_AT_ONCE = 900


def prompt_text(team: Team, text: str) -> PromptText:
    return PromptText(team=team, text=text, sha256=PromptText.digest(text))


def store_texts(team: Team, texts: set[str]) -> dict[str, PromptText]:
    """The team's row for each text. As with stored files, a failed import may leave spare ones."""
    rows: dict[str, PromptText] = {}
    waiting = [prompt_text(team, text) for text in texts]
    for start in range(0, len(waiting), TEXTS_AT_ONCE):
        batch = waiting[start : start + TEXTS_AT_ONCE]
        with transaction.atomic():
            lock_team(team)
            held = PromptText.objects.of_team(team).filter(sha256__in=[row.sha256 for row in batch])
            rows |= {row.text: row for row in held}
            insert_rows(new := [row for row in batch if row.text not in rows])
        rows |= {row.text: row for row in new}
    return rows
