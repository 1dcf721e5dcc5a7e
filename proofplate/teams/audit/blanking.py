"""Taking erased content out of the log, while the chain still holds.

A blanked entry keeps its place and its hash, which can no longer be worked out from it. A later
entry vouches for it instead, with the hash of what is left.
"""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Q, QuerySet

from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.chain import audit, entry_hash
from proofplate.teams.models import AuditEntry, AuditLink, TeamScoped, User

BLANK: dict[str, Any] = {
    "target_name": "(erased)",
    "before": None,
    "after": None,
    "content_hash": "",
}
ENTRIES_AT_ONCE = 200


def entries_about(ids: Iterable[object]) -> QuerySet[AuditEntry]:
    """Those that still say anything of these rows."""
    texts = list(map(str, ids))
    linked = AuditLink.objects.filter(value__in=texts).values("entry")
    return _not_blank().filter(Q(target_id__in=texts) | Q(pk__in=linked))


def _not_blank() -> QuerySet[AuditEntry]:
    return AuditEntry.objects.exclude(
        target_name=BLANK["target_name"], content_hash="", before__isnull=True, after__isnull=True
    )


def is_blank(entry: AuditEntry) -> bool:
    return all(getattr(entry, name) == value for name, value in BLANK.items())


def blank_entries(actor: User, reason: TeamScoped, ids: Collection[Any]) -> None:
    """Leave only who did what to which id, and when. The caller holds the team's lock."""
    listed = list(ids)
    for start in range(0, len(listed), ENTRIES_AT_ONCE):
        entries = _not_blank().filter(pk__in=listed[start : start + ENTRIES_AT_ONCE])
        hashes = {}
        for entry in entries.order_by("sequence").prefetch_related("links"):
            # An entry that was tampered with must go on failing.
            if entry.hash == entry_hash(entry, entry.related):
                vars(entry).update(BLANK)
                hashes[str(entry.sequence)] = entry_hash(entry, entry.related)
        entries.update(**BLANK)
        if hashes:
            audit(actor, TeamAction.ENTRIES_BLANKED, reason, after={"entries": hashes})


def vouchers_among(entries: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
    return entries.filter(action=TeamAction.ENTRIES_BLANKED, after__has_key="entries")


def vouched_hashes(entries: QuerySet[AuditEntry]) -> dict[str, str]:
    """What each blanked one of a team's entries should hash to, by its number."""
    return {
        number: digest
        for hashes in vouchers_among(entries).values_list("after__entries", flat=True)
        for number, digest in hashes.items()
    }
