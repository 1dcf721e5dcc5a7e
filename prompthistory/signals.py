from django.dispatch import Signal

document_deleted = Signal()
"""Sent with `actor` and `document` in the deleting transaction, for the apps above this one."""

document_held = Signal()
"""Sent with `document` before a long change shuts out all others. A receiver may refuse it."""
