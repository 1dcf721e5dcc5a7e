"""Rows for tests to start from."""

from uuid import uuid4

from refinement.models import Lesson, LessonKind
from refinement.reflection.memory import keywords
from refinement.reflection.request import ReflectionRequest
from refinement.services.reflections import start_reflection


def lesson_about(team, task, kind=LessonKind.TEXT, **more):
    return Lesson(
        team=team,
        kind=kind,
        task=task,
        keywords=" ".join(keywords(task)),
        problem="Vague.",
        before="Birds.",
        after="Puffins.",
        score_before=0.2,
        score_after=0.9,
        source_id=uuid4(),
        **more,
    )


def trimmed_reflection(cast):
    asked = {"task": "Shorten", "draft": "Auks dive. They eat eels.", "checks": {"maxWords": 2}}
    request = ReflectionRequest.parse(asked | {"critic": "checks", "reviser": "trim"})
    return start_reflection(cast.editor, cast.team, request)
