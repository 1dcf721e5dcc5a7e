from proofplate.jobs.models import Step
from proofplate.teams.models import User
from refinement.models import RefinementSession, ReflectionRun
from refinement.services.reflections import resume_reflection
from refinement.services.sessions import continue_session


def retry_step(actor: User, step: Step) -> None:
    """Take the run up where it stopped."""
    if session := RefinementSession.objects.filter(pk=step.subject_id).first():
        continue_session(actor, session)
    else:
        resume_reflection(actor, ReflectionRun.objects.get(pk=step.subject_id))
