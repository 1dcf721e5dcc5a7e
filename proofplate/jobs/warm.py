"""Imported once by the process that request workers are forked from, so that each starts warm."""

import gc
from importlib import import_module

from django.conf import settings

import_module("proofplate.asgi")
for _module in settings.REQUEST_WORKER_IMPORTS:
    import_module(_module)
gc.freeze()
gc.set_threshold(25_000)
