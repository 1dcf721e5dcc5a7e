"""Where the machine's cores spent their time, which tells slow work from a busy host."""

import os
from pathlib import Path

_COUNTERS = Path("/proc/stat")


def core_seconds() -> dict[str, float]:
    """Since the machine started, over all its cores. Empty where Linux's counters are absent."""
    if not _COUNTERS.exists():
        return {}
    user, nice, system, idle, disk, irq, softirq, stolen = (
        int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in _COUNTERS.read_text().split()[1:9]
    )
    return {
        "working": user + nice + system + irq + softirq,
        "idle": idle + disk,
        "withheld by the host": stolen,
    }
