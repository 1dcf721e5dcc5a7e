"""Running a native reader in a process of its own, where a bad file cannot harm ours."""

import json
import signal
import subprocess
import sys
from pathlib import Path

# The child limits itself: `preexec_fn` is not safe in a process that has threads.
_LIMITED = """\
import resource, runpy, sys
_, seconds, *sys.argv = sys.argv
resource.setrlimit(resource.RLIMIT_CPU, (int(seconds), resource.getrlimit(resource.RLIMIT_CPU)[1]))
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def run_isolated(
    script: Path, arguments: object, content: bytes, seconds: int
) -> subprocess.CompletedProcess[bytes] | None:
    """The script gets `arguments` as JSON and `content` as its input. None if it took too long.

    `seconds` are of processor time, so a busy machine gives the same answer as an idle one.
    """
    has_limits = sys.platform != "win32"
    limit = ["-c", _LIMITED, str(seconds)] if has_limits else []
    command = [sys.executable, "-P", *limit, str(script), json.dumps(arguments)]
    timeout = None if has_limits else seconds
    try:
        process = subprocess.run(
            command, input=content, capture_output=True, timeout=timeout, check=False
        )
    except subprocess.TimeoutExpired:
        return None
    return None if has_limits and process.returncode == -signal.SIGXCPU else process
