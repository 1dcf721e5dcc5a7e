"""Times list, search and history pages at 1,000 versions and at 100,000, and counts their queries.

Under .ci/with-servers it measures on PostgreSQL.
"""

import argparse
import os
import sys
import tempfile
import time
from typing import TYPE_CHECKING, Any

from benchmarks.instances import set_up_django

if TYPE_CHECKING:
    from benchmarks.histories import Histories

TARGET_RATIO = 2
RUNS = 9


def pages(histories: "Histories") -> dict[str, str]:
    from benchmarks.histories import COMMON_WORD, RARE_WORD

    figure, position = histories.long_figure.pk, histories.long_position
    audit = f"/teams/{position.team_id}/audit/"
    lists = {
        "Gallery": "/figures/",
        "Documents": "/documents/",
        "Audit log": audit,
        "Admin: prompt versions": "/admin/prompthistory/promptversion/",
        "Admin: figure versions": "/admin/figures/figurespec/",
        "Admin: audit log": "/admin/teams/auditentry/",
        "API: figures": "/api/v1/figures/",
        "API: audit log": "/api/v1/audit/",
    }
    searches = {"": "", ", common word": f"?q={COMMON_WORD}", ", rare word": f"?q={RARE_WORD}"}
    return {
        **{name + kind: url + q for name, url in lists.items() for kind, q in searches.items()},
        "A figure's history": f"/figures/{figure}/history/",
        "A prompt's timeline": position.get_absolute_url(),
        "A prompt's audit log": f"{audit}?position={position.pk}",
    }


def measure(client: Any, url: str) -> tuple[float, int]:
    """The least milliseconds of some runs, after one that warms up, and the queries of one."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    def timed() -> float:
        start = time.perf_counter()
        if (status := client.get(url).status_code) != 200:
            raise SystemExit(f"{url} answered {status}.")
        return (time.perf_counter() - start) * 1000

    timed()
    with CaptureQueriesContext(connection) as queries:
        timed()
        count = len(queries)
    return min(timed() for _ in range(RUNS)), count


def compare(large: int) -> bool:
    from django.db import connection, transaction
    from django.test import Client

    from benchmarks.histories import Histories
    from proofplate.jobs.maintenance import refresh_statistics
    from proofplate.teams.models import Role
    from proofplate.teams.services.keys import issue_key
    from proofplate.teams.services.users import enrol

    member = enrol("bench", "Bench", Role.ADMIN)
    with transaction.atomic():
        key = issue_key(member.user, member.user, member.team, "Bench")[1]
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {key}"})
    client.force_login(member.user)
    histories, results = Histories(member), []
    for size in (1000, large):
        histories.grow(size)
        refresh_statistics()
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would, in time
        results.append({name: measure(client, url) for name, url in pages(histories).items()})

    print(f"{connection.display_name:<38}{'1,000':>9}{large:>10,}{'ratio':>7}{'queries':>10}")
    holds = True
    for name, (before, few) in results[0].items():
        after, many = results[1][name]
        print(f"{name:<38}{before:>6.1f} ms{after:>7.1f} ms{after / before:>7.2f}{few:>6}{many:>4}")
        holds &= after <= TARGET_RATIO * before and many <= few
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=100_000)
    versions = parser.parse_args().versions
    with tempfile.TemporaryDirectory() as home:
        set_up_django(home, os.environ.get("PROOFPLATE_TEST_DATABASE_URL", ""))
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        return int(not compare(versions))


if __name__ == "__main__":
    sys.exit(main())
