"""The ways in which a call to a model fails, each with a plain message and a way out."""

from enum import StrEnum

from proofplate.errors import Refusal
from proofplate.providers.protocols import Result

SET_UP = "An admin of the team can choose a provider on the team's Models page."
LONGEST_DETAIL = 300


class Problem(StrEnum):
    BLOCKED = "blocked"
    OUT_OF_QUOTA = "out_of_quota"
    BAD_KEY = "bad_key"
    RETIRED_MODEL = "retired_model"
    RATE_LIMITED = "rate_limited"
    UNAVAILABLE = "unavailable"
    TIMED_OUT = "timed_out"
    REJECTED = "rejected"
    UNREADABLE = "unreadable"
    UNSUPPORTED = "unsupported"


WORDING = {
    Problem.BLOCKED: ("The provider's safety filter blocked this.", "Reword the prompt."),
    Problem.OUT_OF_QUOTA: (
        "The provider account is out of quota or credit.",
        "Check its plan and billing with the provider, or choose another account.",
    ),
    Problem.BAD_KEY: (
        "The provider did not accept the account's key.",
        "An admin can enter a new key, and test it.",
    ),
    Problem.RETIRED_MODEL: (
        "The provider has no such model: it is retired, misspelled or not open to this account.",
        "An admin of the team can name another on the team's Models page.",
    ),
    Problem.RATE_LIMITED: ("The provider is getting too many requests.", "Try again later."),
    Problem.UNAVAILABLE: ("The provider is down or cannot be reached.", "Try again later."),
    Problem.TIMED_OUT: (
        "The provider did not answer in time.",
        "Try again, or ask the operator to raise PROOFPLATE_PROVIDER_TIMEOUT_SECONDS.",
    ),
    Problem.REJECTED: ("The provider rejected the request.", None),
    Problem.UNREADABLE: (
        "The provider's reply could not be used.",
        "Try again, or choose another model.",
    ),
    Problem.UNSUPPORTED: ("The provider cannot do this.", SET_UP),
}


class ProviderError(Refusal):
    """`detail` is the cause, in the service's words or ours.

    Where the model did answer, `reply` is its unusable text and `usage` is what that cost.
    """

    def __init__(
        self,
        problem: Problem,
        detail: str = "",
        *,
        retry_after: float | None = None,
        reply: str = "",
        usage: Result | None = None,
    ) -> None:
        self.problem, self.detail = problem, " ".join(detail.split())
        self.retry_after = retry_after
        self.reply, self.usage = reply, usage
        summary, suggestion = WORDING[problem]
        if problem == Problem.UNSUPPORTED and detail:
            summary = ""
        if retry_after and self.is_temporary:
            suggestion = f"It asks for a wait of {retry_after:.0f} s. Try again after that."
        cut = "…" if len(self.detail) > LONGEST_DETAIL else ""
        message = f"{summary} {self.detail[:LONGEST_DETAIL]}{cut}".strip()
        super().__init__(message, code="provider_failed", suggestion=suggestion)

    @property
    def is_temporary(self) -> bool:
        """Whether to send the same request again. One that timed out may have been paid for."""
        return self.problem in (Problem.RATE_LIMITED, Problem.UNAVAILABLE)
