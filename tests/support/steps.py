import pytest

from proofplate.jobs.models import Status, Step
from proofplate.jobs.runner import run_step


@pytest.fixture
def run_steps(db):
    """Call it to run the queued steps, and those that they enqueue, as a worker would.

    A handler that crashes fails the test, unless `crashes_expected`.
    """

    def run(*, crashes_expected=False):
        ran = []
        while step := Step.objects.filter(status=Status.QUEUED).order_by("queued_at").first():
            run_step(step.pk)
            step.refresh_from_db()
            code = (step.error or {}).get("code")
            if not crashes_expected and (step.status == Status.QUEUED or code == "internal_error"):
                pytest.fail(f"{step.handler} crashed; its traceback is in the captured log.")
            ran.append(step)
        return ran

    return run
