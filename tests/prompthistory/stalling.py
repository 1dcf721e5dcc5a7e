"""Settings under which the first update stalls, its version written and its tag not yet."""

import os
import time

from proofplate.settings import *  # noqa: F403
from proofplate.settings import DATA_HOME

WORKER_WARM_UP = {"figures": [], "models": [f"{__name__}.stall_once"]}


def stall_once():
    from prompthistory.services import versions

    replace_prompts = versions.replace_prompts

    def stalling(*arguments):
        if not (stalled := DATA_HOME / "stalled").exists():
            stalled.write_text(str(os.getpid()))
            time.sleep(120)
        return replace_prompts(*arguments)

    versions.replace_prompts = stalling
