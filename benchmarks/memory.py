import resource
import sys


def peak_megabytes(usage: resource.struct_rusage | None = None) -> float:
    """By default, of this process. Linux counts in kibibytes, and macOS in bytes."""
    peak = (usage or resource.getrusage(resource.RUSAGE_SELF)).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6
