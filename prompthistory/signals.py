from django.dispatch import Signal

document_deleted = Signal()
"""Sent with `actor` and `document` in the deleting transaction, for the apps above this one."""
