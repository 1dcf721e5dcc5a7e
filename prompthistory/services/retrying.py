from prompthistory.models import JobItem
from prompthistory.services.jobs import continue_job
from proofplate.jobs.models import Step
from proofplate.teams.models import User


def retry_step(actor: User, step: Step) -> None:
    """Continue the step's own item of its job."""
    item = JobItem.objects.get(pk=step.arguments["item"])
    continue_job(actor, item.job, only=item.pk)
