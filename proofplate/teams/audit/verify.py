"""Checking a team's chain, the rows that it vouches for, and the stored bytes."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from django.apps import apps

from proofplate.teams.audit.blanking import is_blank, vouched_hashes
from proofplate.teams.audit.chain import content_hash, entry_hash
from proofplate.teams.models import AuditEntry, AuditHead, DeletedTeam, StoredFile, Team
from proofplate.transactions import read_only_transaction


@dataclass(frozen=True)
class Verification:
    team: Team
    entries: int
    head: str
    problem: str | None
    blanked: int
    is_deleted: bool = False

    def __str__(self) -> str:
        if self.problem:
            return f"{self.team}: FAILED. {self.problem}"
        if self.is_deleted:
            return f"{self.team}: being deleted, so not checked. Its log ended at {self.head}"
        blanked = f" ({self.blanked:,} blanked by erasures)" if self.blanked else ""
        return f"{self.team}: {self.entries:,} entries intact{blanked}. Head {self.head}"

    def as_json(self) -> dict[str, str | int | None]:
        return {
            "id": str(self.team.pk),
            "name": self.team.name,
            "entries": self.entries,
            "blanked": self.blanked,
            "head": self.head,
            "problem": self.problem,
            "deleted": self.is_deleted,
        }


def verify_team(team: Team, *, earlier_head: str | None = None) -> Verification:
    """Find the first fault. Only an `earlier_head` can show that the end was cut off."""
    with read_only_transaction():  # An erasure changes entries and rows together.
        deletions = DeletedTeam.objects.filter(team_id=team.pk, team_created_at=team.created_at)
        if deletion := deletions.first():
            problem = "The team has been deleted, and its log with it." if earlier_head else None
            return Verification(team, 0, deletion.audit_head, problem, 0, is_deleted=True)
        head = AuditHead.objects.filter(team=team).first() or AuditHead(team=team)
        vouched = vouched_hashes(AuditEntry.objects.of_team(team))
        problem = next(_chain_problems(team, head, vouched), None)
    if earlier_head:
        problem = problem or next(_earlier_head_problems(team, earlier_head), None)
    problem = problem or next(_file_problems(team), None)
    return Verification(team, head.sequence, str(head), problem, len(vouched))


def _chain_problems(team: Team, head: AuditHead, vouched: dict[str, str]) -> Iterator[str]:
    entries = AuditEntry.objects.of_team(team).order_by("sequence")
    known = entries.filter(sequence__lte=head.sequence).prefetch_related("links")
    expected, previous = 1, ""
    for entry in known.iterator(chunk_size=500):
        if entry.sequence != expected:
            yield f"Entry {expected} is missing."
        sealed = vouched.get(str(expected), entry.hash) if is_blank(entry) else entry.hash
        if sealed != entry_hash(entry, entry.related):
            yield f"Entry {expected} has been altered."
        if entry.previous_hash != previous:
            yield f"Entry {expected - 1} is not the one that entry {expected} followed."
        if entry.content_hash:
            yield from _content_problems(entry)
        expected, previous = expected + 1, entry.hash
    if expected <= head.sequence:
        yield f"Entry {expected} is missing."
    if previous != head.hash:
        yield f"Entry {head.sequence} is not the one that the head names."
    last = entries.last()
    if last and not AuditHead.objects.filter(team=team, sequence__gte=last.sequence).exists():
        yield f"Entry {last.sequence} lies beyond the head."


def _content_problems(entry: AuditEntry) -> Iterator[str]:
    subject = f"The content of entry {entry.sequence} ({entry.target_type} {entry.target_id})"
    target = apps.get_model(entry.target_type)._base_manager.filter(pk=entry.target_id).first()
    if target is None:
        yield f"{subject} is missing."
    elif content_hash(target) != entry.content_hash:
        yield f"{subject} has been altered."


def _earlier_head_problems(team: Team, earlier_head: str) -> Iterator[str]:
    sequence, _, digest = earlier_head.partition(":")
    entry = AuditEntry.objects.of_team(team).filter(sequence=int(sequence)).first()
    if entry is None:
        yield f"Entry {sequence}, the earlier head, is missing: the log has been cut."
    elif entry.hash != digest:
        yield f"Entry {sequence} is not the earlier head: the log has been rewritten."


def _file_problems(team: Team) -> Iterator[str]:
    for stored in list(StoredFile.objects.of_team(team)):
        try:
            with stored.open() as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != stored.sha256:
                    yield f"The stored file {stored.path} has been altered."
        except FileNotFoundError:
            if StoredFile.objects.filter(pk=stored.pk).exists():  # or it was erased meanwhile
                yield f"The stored file {stored.path} is missing."
