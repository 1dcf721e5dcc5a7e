"""The entry point of each process that the supervisor starts.

Standard input is a socket to the supervisor. We write to it when ready, and it closes when the
supervisor dies, however that happens.
"""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress

from proofplate.startup import set_up_django


def main(role: str, *arguments: str) -> None:
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_die_with_supervisor, args=[lifeline], daemon=True).start()
    if role == "web":
        _serve_web(lifeline, *arguments)
    else:
        _run_cluster(lifeline, role)


def _die_with_supervisor(lifeline: int) -> None:
    with suppress(OSError):
        os.read(lifeline, 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def _serve_web(lifeline: int, host: str, port: str) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    server = Granian(
        "proofplate.asgi:application",
        address=host,
        port=int(port),
        interface=Interfaces.ASGINL,
        websockets=False,
        log_level=LogLevels.error,
        workers_kill_timeout=3,
    )
    os.write(lifeline, b".")
    server.serve()


def _run_cluster(lifeline: int, queue: str) -> None:
    set_up_django()

    from django.conf import settings
    from django.db import connections
    from django.utils.module_loading import import_string
    from django_q.cluster import Cluster

    # Workers are forked from this process, so each new one starts warm.
    for name in settings.WORKER_WARM_UP[queue]:
        import_string(name)()
    import_string("proofplate.jobs.runner.run_next")
    connections.close_all()
    gc.freeze()  # Or each worker would copy and search all that is loaded, again and again.
    gc.set_threshold(25_000)  # Nearly all that a step makes is freed without the collector.
    Cluster().start()
    os.write(lifeline, b".")


if __name__ == "__main__":
    main(*sys.argv[1:])
