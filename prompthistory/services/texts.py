"""Prompts' words, which a team keeps once."""

from functools import partial

from prompthistory.models import PromptText
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.models import Team
from proofplate.transactions import batches, in_short_transactions


def prompt_text(team: Team, text: str) -> PromptText:
    return PromptText(team=team, text=text, sha256=PromptText.digest(text))


def store_texts(team: Team, texts: set[str]) -> dict[str, PromptText]:
    """The team's row for each text. As with stored files, a failed change may leave spare ones."""
    rows: dict[str, PromptText] = {}

    def store(batch: list[str]) -> None:
        wanted = [prompt_text(team, text) for text in batch]
        held = PromptText.objects.of_team(team).filter(sha256__in=[row.sha256 for row in wanted])
        rows.update((row.text, row) for row in held)
        new = PromptText.objects.bulk_create(row for row in wanted if row.text not in rows)
        rows.update((row.text, row) for row in new)

    tasks = (partial(store, batch) for batch in batches(texts))
    in_short_transactions(tasks, begin=lambda: lock_team(team))
    return rows
