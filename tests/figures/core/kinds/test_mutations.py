"""The mutation benchmark, in full, so that it keeps step with the drawing code."""

import pytest

from benchmarks.mutations.faults import all_faults
from benchmarks.mutations.planting import Fault, try_fault


@pytest.mark.parametrize("fault", list(all_faults()), ids=lambda x: f"{x.figure}: {x.name}")
def test_a_fault_in_the_drawing_code_fails_data_fidelity(fault):
    trial = try_fault(fault)
    assert trial.outcome == "caught", trial.message


def test_a_fault_that_changes_nothing_is_not_counted_as_caught():
    idle = Fault("none", "bar", "stats.aggregates:combine", lambda true, *args: true(*args))
    assert try_fault(idle).outcome == "INVALID"
