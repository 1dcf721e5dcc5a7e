"""Each team's model calls in one month, from the ledger."""

from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from proofplate.providers.models import Outcome, ProviderCall
from proofplate.providers.services.budget import month_after


def month_before(month: date) -> date:
    return (month - timedelta(days=1)).replace(day=1)


def usage_in(calls: QuerySet[ProviderCall], month: date) -> list[Any]:
    """A row for each team and model. Tokens are None where the service reported none."""
    start, end = (
        datetime(day.year, day.month, 1, tzinfo=timezone.get_default_timezone())
        for day in (month, month_after(month))
    )
    return list(
        calls.filter(created_at__gte=start, created_at__lt=end)
        .values("team", "team__name", "service", "model")
        .annotate(
            calls=Count("pk"),
            failed=Count("pk", filter=~Q(outcome__in=[Outcome.OK, Outcome.SENT])),
            tokens_in=Sum("input_tokens"),
            tokens_out=Sum("output_tokens"),
            time=Sum("seconds"),
        )
        .order_by("team__name", "team", "-calls")
    )
