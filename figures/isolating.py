"""Running a native reader in a process of its own, where a bad file cannot harm ours."""

import json
import subprocess
import sys
from pathlib import Path


def run_isolated(
    script: Path, arguments: object, content: bytes, seconds: float
) -> subprocess.CompletedProcess[bytes] | None:
    """The script gets `arguments` as JSON and `content` as its input. None if it took too long."""
    command = [sys.executable, "-P", str(script), json.dumps(arguments)]
    try:
        return subprocess.run(
            command, input=content, capture_output=True, timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired:
        return None
