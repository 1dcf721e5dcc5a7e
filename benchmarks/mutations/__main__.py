"""Arguments choose among the files in `faults/`, as in `bar maps`."""

import sys

from benchmarks.mutations.faults import families, types_without_faults
from benchmarks.mutations.planting import try_fault


def main(chosen: list[str]) -> int:
    faults, caught = families(), []
    for family in chosen or faults:
        for fault in faults[family]:
            trial = try_fault(fault)
            caught.append(trial.outcome == "caught")
            print(f"{trial.outcome:8} {family:10} {fault.name}: {trial.message[:140]}")
    print(f"\nCaught: {sum(caught)} of {len(caught)}")
    for name in (lacking := types_without_faults()):
        print(f"The {name} chart has no faults. List some in benchmarks/mutations/faults/{name}.py")
    return 0 if all(caught) and not lacking else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
