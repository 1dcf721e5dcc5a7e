"""Refuses a figure with more parts than can be drawn."""

from proofplate.errors import Refusal


def at_most(count: int, limit: int, things: str, field: str, *, figure: str = "chart") -> None:
    if count > limit:
        raise Refusal(
            f"There are {count:,} {things}, and one {figure} can show {limit:,}.",
            code="limit_exceeded",
            field=field,
            suggestion="Keep fewer rows with data.where, or choose another column or type.",
        )
