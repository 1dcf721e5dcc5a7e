import sys
from collections import Counter

from benchmarks.mutations.faults import all_faults
from benchmarks.mutations.planting import Trial, try_fault


def main() -> int:
    trials: list[Trial] = []
    for fault in all_faults():
        trials.append(trial := try_fault(fault))
        print(f"{trial.outcome:9} {fault.figure:13} {fault.name}: {trial.message[:110]}")
    outcomes = Counter(trial.outcome for trial in trials)
    print(f"\nCaught: {outcomes['caught']} of {len(trials)}")
    return 0 if outcomes["caught"] == len(trials) else 1


if __name__ == "__main__":
    sys.exit(main())
