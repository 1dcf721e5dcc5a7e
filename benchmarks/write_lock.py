"""How long the largest changes to a document hold SQLite's write lock, in processor time."""

import json
import random
import string
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any
from unittest.mock import patch

from benchmarks.instances import in_new_process

LONGEST_HOLD_SECONDS = 1
PROSE = "The fox crossed the ice, and the heron watched from the reeds. "

Cases = Iterator[tuple[str, Callable[[], Any]]]


@contextmanager
def holds() -> Iterator[list[float]]:
    """The processor time of each transaction in the block."""
    from django.db import connections

    connection, seconds, began = connections["default"], [], 0.0
    commit = connection.commit

    def note_beginning(execute: Any, statement: str, *more: Any) -> Any:
        nonlocal began
        if statement == "BEGIN IMMEDIATE":
            began = time.thread_time()
        return execute(statement, *more)

    def timed_commit() -> None:
        commit()
        seconds.append(time.thread_time() - began)

    with (
        connection.execute_wrapper(note_beginning),
        patch.object(connection, "commit", timed_commit),
    ):
        yield seconds


def words(seed: object, characters: int) -> str:
    """Varied, since the search index costs more for each trigram that is new."""
    chance = random.Random(str(seed))
    vocabulary = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(3000)]
    return " ".join(chance.choices(vocabulary, k=characters // 7))


def chat(texts: list[str]) -> bytes:
    header = {"user_name": "Writer", "chat_metadata": {"integrity": "one chat"}}
    lines = [header, *({"name": "Fox", "mes": text, "send_date": text[:12]} for text in texts)]
    return "\n".join(map(json.dumps, lines)).encode()


def imports(actor: Any, team: Any) -> Cases:
    from prompthistory.core.limits import DOCUMENT_PARTS
    from prompthistory.models import Document
    from prompthistory.services import documents, importing

    def bring(texts: list[str], into: Document | None = None) -> Callable[[], Any]:
        upload = importing.Upload("chat.jsonl", chat(texts))
        return lambda: importing.import_file(actor, team, upload, into=into)

    def tagged(colour: str) -> list[str]:
        tag = '<img-prompt="a {0} fox {1}">\n![a {0} fox {1}]({0}/{1}.png)'
        return [f"Day {n}. {PROSE * 16}{tag.format(colour, n)}" for n in range(count)]

    count = (DOCUMENT_PARTS.value - 1) // 6
    yield f"Import {count:,} messages, each with a tag and a picture", bring(tagged("red"))
    document = Document.objects.latest("created_at")
    changed = ["A preface.", *tagged("blue")]
    yield "Merge a file that moves them all, and changes every prompt", bring(changed, document)
    yield "Undo that merge", lambda: importing.undo_merge(actor, document)
    first = document.messages.get(number=0)
    yield "Delete the first message", lambda: documents.delete_message(actor, first)


def short_messages(actor: Any, team: Any) -> Cases:
    from prompthistory.core.limits import DOCUMENT_MESSAGES
    from prompthistory.models import Message
    from prompthistory.services import documents, importing

    count = DOCUMENT_MESSAGES.value
    upload = importing.Upload(
        "chat.jsonl", chat([f"Day {n}. {PROSE[:50] * 2}" for n in range(count)])
    )
    yield f"Import {count:,} short messages", lambda: importing.import_file(actor, team, upload)
    first = Message.objects.get(number=0)
    yield "Delete the first of them", lambda: documents.delete_message(actor, first)


def typing(actor: Any, team: Any) -> Cases:
    from prompthistory import queries
    from prompthistory.core import limits
    from prompthistory.services import documents, jobs, versions
    from proofplate.providers.services import use_practice

    def text(seed: str, tags: int, pictures: int = 0) -> str:
        each = limits.MESSAGE_CHARACTERS.value // tags - 20
        pool = words(seed, tags * each)
        prompts = (pool[n * each : (n + 1) * each][:7990] for n in range(tags))
        picture = '<img src="{}.png" title="AI generated image">'
        return "".join(
            f'<img-prompt="{prompt}">' + "".join(map(picture.format, range(pictures)))
            for prompt in prompts
        )

    def edit(text: str) -> Callable[[], Any]:
        return lambda: documents.edit_message(actor, document.messages.get(), text)

    tags = limits.TAGS_PER_MESSAGE.value
    first = text("first", tags, limits.PICTURES_PER_MESSAGE.value // tags)
    yield (
        "Type a message at every limit",
        lambda: documents.create_document(actor, team, "A", first),
    )
    document = queries.documents().get()
    yield "Change all its prompts", edit(text("second", tags))
    position = queries.positions().earliest("place")
    yield (
        "Edit one of them",
        lambda: versions.edit_prompt(actor, position, "fox", based_on=position.current_version_id),
    )
    use_practice(actor, team)
    ids = list(document.positions.values_list("pk", flat=True)[: jobs.BATCH_POSITIONS.value])
    yield (
        f"Start a batch of {len(ids)}",
        lambda: jobs.give_batch_feedback(actor, document, words(1, 8000), position_ids=ids),
    )
    jobs.cancel_job(actor, job := document.jobs.get())
    yield "Continue it", lambda: jobs.continue_job(actor, job)
    yield "Replace its tags by 49 of 8,000 characters", edit(text("third", 49))
    yield "Replace those by 48 others", edit(text("fourth", 48))
    yield "Put the 1,000 tags back", edit(text("second", tags))
    yield "Delete the message", lambda: documents.delete_message(actor, document.messages.get())


def measure(cases: Callable[[Any, Any], Cases]) -> float:
    import_module("proofplate.asgi")  # For the web server's set-up of the garbage collector.
    from django.core.management import call_command

    from proofplate.teams.models import Role
    from proofplate.teams.services.users import enrol

    call_command("migrate", verbosity=0)
    member, longest = enrol("bench", "Bench", Role.ADMIN), 0.0
    for name, work in cases(member.user, member.team):
        start = time.process_time()
        with holds() as seconds:
            work()
        total, longest = time.process_time() - start, max(longest, *seconds)
        print(f"{name}: {total:.1f} s in all, longest hold {max(seconds):.2f} s", flush=True)
    return longest


def main() -> int:
    longest = 0.0
    for cases in (typing, imports, short_messages):
        if cases.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as home:
                longest = max(longest, in_new_process(home, measure, cases))
    return int(longest > LONGEST_HOLD_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
