from prompthistory.models import DocumentImport, JobItem
from prompthistory.services.jobs import continue_job
from proofplate.jobs.models import Queue, Step
from proofplate.jobs.steps import enqueue
from proofplate.teams.models import User


def retry_step(actor: User, step: Step) -> None:
    """Settle a document that an import left held, or continue the step's own item of its job."""
    if record := DocumentImport.objects.filter(pk=step.subject_id).first():
        enqueue(actor, step.handler, record, queue=Queue.MODELS)
    else:
        item = JobItem.objects.get(pk=step.arguments["item"])
        continue_job(actor, item.job, only=item.pk)
