from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models import TeamScoped
from refinement.core.reflection.loop import Rounds, best_round
from refinement.core.reflection.records import Reason, Round
from refinement.core.reflection.request import ReflectionRequest
from refinement.models.runs import LoopRun

REASONS = {
    Reason.LOW_SEVERITY.value: _("The critique found nothing serious."),
    Reason.MINIMAL_CHANGE.value: _("The last revision changed almost nothing."),
    Reason.SCORE_PLATEAU.value: _("The last revisions did not raise the score."),
    Reason.MAX_ITERATIONS.value: _("It reached the most iterations allowed."),
}


class ReflectionRun(LoopRun):
    task = models.TextField(_("task"))
    # The rest of the request, with every default written out.
    options = models.JSONField(_("options"))
    reason = models.CharField(_("why it stopped"), max_length=32, choices=REASONS, blank=True)

    class Meta:
        verbose_name = _("reflection")
        verbose_name_plural = _("reflections")

    def __str__(self) -> str:
        return Truncator(self.task).chars(80)

    def get_absolute_url(self) -> str:
        return reverse("refinement:reflection", args=[self.pk])

    @cached_property
    def request(self) -> ReflectionRequest:
        return ReflectionRequest.model_validate({**self.options, "task": self.task})

    @cached_property
    def rounds(self) -> Rounds:
        return tuple(step.round for step in self.steps.all())

    @property
    def best(self) -> Round | None:
        return best_round(self.rounds)

    @property
    def converged(self) -> bool:
        return self.reason not in ("", Reason.MAX_ITERATIONS)

    def audit_content(self) -> Any:
        return {"task": self.task, "options": self.options}


class ReflectionStep(TeamScoped):
    """One candidate, with its critiques."""

    run = models.ForeignKey(ReflectionRun, models.CASCADE, "steps", verbose_name=_("reflection"))
    number = models.PositiveSmallIntegerField(_("number"))
    record = models.JSONField(_("record"))

    team_path = "run__team"

    class Meta:
        verbose_name = _("reflection step")
        verbose_name_plural = _("reflection steps")
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["run", "number"], name="one_reflection_step")
        ]

    def __str__(self) -> str:
        return str(self.number)

    @cached_property
    def round(self) -> Round:
        return Round.model_validate(self.record)
