"""Waiting for a drawing without keeping a worker from making it."""

import time
from typing import Any

from proofplate.jobs.models import Queue
from proofplate.jobs.runner import Run
from proofplate.jobs.steps import enqueue
from proofplate.teams.models import TeamScoped

LONGEST_PAUSE_SECONDS = 1


def look_again(run: Run, subject: TeamScoped, **more: Any) -> None:
    """End this step, and put the same one at the back of the queue, behind the drawing."""
    looks = run.arguments.get("looks", 0)
    time.sleep(min(looks / 20, LONGEST_PAUSE_SECONDS))
    with run.commit():
        enqueue(
            run.actor,
            run.step.handler,
            subject,
            queue=Queue.FIGURES,
            on_failure=run.step.on_failure,
            arguments=run.arguments | more | {"looks": looks + 1},
        )
