"""What must hold of an instance after any fault. Each check yields what is wrong."""

import hashlib
import json
from collections import Counter, defaultdict
from uuid import UUID

from prompthistory.core.tags import prompts_in

JOB_TABLES = [
    "jobs_step",
    "figures_figurespec",
    "figures_preflight",
    "figures_manuscriptexport",
    "prompthistory_jobitem",
    "refinement_refinementsession",
    "refinement_reflectionrun",
]
# What a user is told when the provider, the workers or the storage failed at every attempt.
FAIR_FAILURES = {"provider_failed", "worker_lost", "unavailable"}
# Of these tables, the rows that a user asks for one by one.
ASKED_FOR = {
    "prompthistory_message": "number > 0",
    "prompthistory_promptversion": "origin = 'manual'",
}
# Two counts that differ if a step's result was saved twice, or not at all.
EFFECTS = {
    "delivered drawings": (
        "figures_renderattempt WHERE is_delivered",
        "figures_figurespec WHERE status = 'complete'",
    ),
    "PDFs of figures": (
        "figures_figurefile WHERE name = 'figure.pdf'",
        "figures_figurespec WHERE status = 'complete'",
    ),
    "preflight reports": ("figures_preflightreport", "figures_preflight WHERE status = 'complete'"),
    "packed exports": (
        "figures_manuscriptexport WHERE archive_id IS NOT NULL AND pdf_id IS NOT NULL",
        "figures_manuscriptexport WHERE status = 'complete'",
    ),
    "rewritten prompts": (
        "prompthistory_promptversion WHERE origin = 'feedback'",
        "prompthistory_jobitem WHERE version_id IS NOT NULL",
    ),
    "pictures in documents": (
        "prompthistory_generatedimage image JOIN prompthistory_promptposition position"
        " ON position.id = image.position_id WHERE position.document_id IS NOT NULL",
        "prompthistory_jobitem WHERE status = 'complete'",
    ),
    "pictures in sessions": (
        "prompthistory_generatedimage image JOIN prompthistory_promptposition position"
        " ON position.id = image.position_id WHERE position.document_id IS NULL",
        "refinement_refinementiteration",
    ),
}


def outcomes(server, table):
    """How many rows have each status. A failure counts under its code."""
    rows = server.sql(f"SELECT status, CAST(error AS text) FROM {table}")
    return Counter(
        json.loads(error)["code"] if status == "failed" else status for status, error in rows
    )


def lost_work(server, accepted):
    for table, ids in _by_table(accepted).items():
        yield from (f"{table} lacks {id}" for id in ids - _ids(server, table))
    for table in JOB_TABLES:
        for outcome, count in outcomes(server, table).items():
            if outcome not in FAIR_FAILURES | {"complete"}:
                yield f"{count} of {table} ended as {outcome}"


def repeated_work(server, accepted):
    for table, ids in _by_table(accepted).items():
        yield from (f"Nobody was told of {id} in {table}" for id in _ids(server, table) - ids)
    for name, sources in EFFECTS.items():
        made, due = (server.sql(f"SELECT count(*) FROM {rows}")[0][0] for rows in sources)
        if made != due:
            yield f"There are {made} {name}, not {due}"


def missing_files(server):
    for path, sha256 in server.sql("SELECT path, sha256 FROM teams_storedfile"):
        file = server.home / "files" / path
        if not file.exists() or hashlib.sha256(file.read_bytes()).hexdigest() != sha256:
            yield f"{path} is absent or damaged"


def disagreeing_texts(server):
    history = defaultdict(list)
    for message, prompt in server.sql(
        "SELECT position.message_id, prompt.text FROM prompthistory_promptposition position"
        " JOIN prompthistory_promptversion version ON version.id = position.current_version_id"
        " JOIN prompthistory_prompttext prompt ON prompt.id = version.prompt_id"
        " WHERE position.removed_at IS NULL ORDER BY position.prompt_index"
    ):
        history[message].append(prompt)
    for message, text in server.sql("SELECT id, text FROM prompthistory_message"):
        if prompts_in(text) != history[message]:
            yield f"Message {message} has {prompts_in(text)}, and its history {history[message]}"


def audit_problems(server):
    report = json.loads(server.run("verifyaudit", "--json").stdout)
    yield from (team["problem"] for team in report["teams"] if team["problem"])


def _by_table(accepted):
    tables = defaultdict(set)
    for each in accepted:
        tables[each.table].add(UUID(each.id))
    return tables


def _ids(server, table):
    rows = server.sql(f"SELECT id FROM {table} WHERE {ASKED_FOR.get(table, 'true')}")
    return {UUID(str(id)) for (id,) in rows}
