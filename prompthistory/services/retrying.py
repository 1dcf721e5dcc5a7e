from prompthistory.models import ImageMode, JobItem, Stage
from prompthistory.services.jobs import draw_position, give_feedback
from proofplate.jobs.models import Step
from proofplate.teams.models import User


def retry_step(actor: User, step: Step) -> None:
    """A new job for the stage that failed. It is refused if the prompt has moved on since."""
    item = JobItem.objects.get(pk=step.arguments["item"])
    job, mode = item.job, ImageMode(item.job.mode)
    if item.stage == Stage.WRITING:
        give_feedback(actor, item.position, job.feedback, based_on=item.based_on_id, mode=mode)
    else:
        version = item.version_id or item.based_on_id
        draw_position(actor, item.position, mode=mode, seed=job.seed, based_on=version)
