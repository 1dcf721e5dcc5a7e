"""The product, with one more app plugged in by dotted strings."""

from proofplate.settings import *  # noqa: F403

API_URLS = ["tests.platform.probe.api"]
WORKER_WARM_UP = {"figures": ["tests.platform.probe.work.warm_up"], "models": []}
