"""Changing a prompt, or wording an edit, by rule."""

from collections.abc import Sequence

from refinement.core.policy import words
from refinement.core.policy.checklist import Check, to_mend
from refinement.core.policy.failures import REMEDIES


def rewrite_by_rule(prompt: str, checks: Sequence[Check]) -> str:
    """The prompt, with a clause for each fault that it does not stress yet."""
    added = [
        REMEDIES[check.failure_type if not check.passed else "unclear"].wording.format(check.claim)
        for check in to_mend(checks)
    ]
    fresh = [clause for clause in dict.fromkeys(added) if clause.lower() not in prompt.lower()]
    return words.join_clauses([prompt, *fresh]) if fresh else prompt


def wanted(checks: Sequence[Check]) -> str:
    """What an image would have to show to mend its faults."""
    return "; ".join(check.claim for check in to_mend(checks))


def edit_instruction(prompt: str, checks: Sequence[Check]) -> str:
    """The whole description leads, because some editors redraw from the words alone."""
    return f"{words.bare(prompt)}. Change only this: {wanted(checks)}."
