"""The product, with one more app plugged in by dotted strings."""

from proofplate.settings import *  # noqa: F403

API_URLS = ["tests.proofplate.probe.api"]
WORKER_WARM_UP = {"figures": ["tests.proofplate.probe.work.warm_up"], "models": []}
