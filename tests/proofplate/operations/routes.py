from proofplate.errors import Refusal
from proofplate.jobs.models import Step
from proofplate.jobs.runner import fail
from tests.refinement.making import trimmed_reflection
from tests.support.access import ADMINS, AUDITORS, PUBLIC, Call, Route


def failed_step(cast):
    steps = Step.objects.filter(subject_id=trimmed_reflection(cast).pk)
    fail(steps, Refusal("The worker was lost."))
    return Call(steps.get().pk)


ROUTES = [
    Route("operations:health", PUBLIC),
    Route("operations:work_health", PUBLIC),
    Route("operations:overview", AUDITORS),
    Route("operations:retry", ADMINS, failed_step, "POST", 302),
]
