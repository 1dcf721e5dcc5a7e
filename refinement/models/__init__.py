from refinement.models.lessons import Lesson, LessonKind
from refinement.models.reflections import ReflectionRun, ReflectionStep
from refinement.models.runs import LoopRun

__all__ = ["Lesson", "LessonKind", "LoopRun", "ReflectionRun", "ReflectionStep"]
