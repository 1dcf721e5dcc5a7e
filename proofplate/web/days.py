"""A day that someone chose, as the moments at which it starts and ends in the pages' time zone."""

from datetime import date, datetime, time, timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _


def start_of(day: date) -> datetime:
    # In the first and the last year, a change of time zone can overflow.
    if not date.min.year < day.year < date.max.year:
        raise ValidationError(_("Enter a valid date."))
    return datetime.combine(day, time.min, timezone.get_current_timezone())


def end_of(day: date) -> datetime:
    """The first moment that is no longer in it."""
    return start_of(day) + timedelta(days=1)
