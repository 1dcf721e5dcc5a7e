"""Whole runs, from scripted verdicts to each reason for stopping."""

from refinement.core.loop import RunSettings
from refinement.core.policy.anchor import anchor_by_rule, missing_keywords
from refinement.core.policy.results import better
from refinement.core.policy.sanitise import sanitise
from tests.refinement.core.kit import actions, play, scored, verdict

UNSURE = verdict("three", sure=0.55, vision=0.9)
DRIFTED = verdict(vision=0.7)


def test_a_clean_success_stops_early():
    run = play(verdict("three"), verdict())
    assert (run.stopping_reason, actions(run)) == ("target_achieved", ["initial", "rewrite"])
    assert run.explanation.endswith(
        "is the best, with 100% accuracy, 99% vision and 99% confidence."
    )


def test_a_run_that_improves_and_then_stalls_is_a_plateau():
    run = play(verdict("three", "red"), verdict("red"), verdict("red"), verdict("blue"))
    assert (run.stopping_reason, run.winner.iteration) == ("diminishing_returns", 2)
    assert run.explanation.endswith("It still fails 1 question.")


def test_accuracy_bought_with_drift_is_refused_and_ends_the_run():
    run = play(verdict("three"), DRIFTED)
    assert run.iterations[1].accuracy == 100
    assert (run.stopping_reason, run.winner.iteration) == ("vision_risk_prevented", 1)


def test_confidence_that_comes_and_goes_stalls_only_after_three_low_in_a_row():
    run = play(UNSURE, UNSURE, verdict("three"), UNSURE, UNSURE, UNSURE)
    assert (run.stopping_reason, run.winner.iteration) == ("low_confidence_stall", 3)


def test_with_nothing_acceptable_the_best_seen_is_returned_and_marked():
    run = play(*[DRIFTED] * 4, verdict(vision=0.8), *[DRIFTED] * 5)
    assert (run.stopping_reason, run.best_accepted) == ("no_acceptable_result", None)
    assert (run.winner.iteration, run.winner.is_accepted) == (5, False)
    assert run.explanation.endswith("but is not accepted.")


def test_unclear_issues_get_two_regenerations_and_then_a_rewrite():
    vague = [0.99, 0.99, 0.45, 0.99, 0.99, 0.99, 0.99, 0.01]
    run = play(vague, vague, vague, verdict())
    assert run.iterations[0].failure_type == "unclear"
    assert actions(run) == ["initial", "regenerate", "regenerate", "rewrite"]
    assert run.remaining_rewrite_budget == 5


def test_a_spent_rewrite_budget_stops_a_run_that_has_ceased_to_gain():
    run = play(verdict("three", "red"), verdict("red"), verdict("red"), rewrite_budget=2)
    assert (run.stopping_reason, run.remaining_rewrite_budget) == ("rewrite_budget_exhausted", 0)


def test_the_last_iteration_returns_the_best_accepted():
    faults = ["three", "red", "one", "blue"]
    run = play(*(verdict(*faults[start:]) for start in range(4)), max_iterations=4)
    assert (run.stopping_reason, run.winner.iteration) == ("max_iterations_reached", 4)


def test_results_are_compared_by_accuracy_then_vision_then_confidence_then_age():
    def wins(one, other):
        return better(one, other, RunSettings()) == better(other, one, RunSettings()) == one

    assert wins(scored(90, 90, number=2), scored(85, 95))
    assert wins(scored(90, 95, number=2), scored(90.5, 90))
    assert wins(scored(90, 90, 0.9, number=2), scored(90, 90, 0.8))
    assert wins(scored(90, 90), scored(90, 90, number=2))


def test_the_sanitiser_puts_lost_keywords_back():
    original = "a woman with red hair in a cyberpunk city at night"
    anchor = anchor_by_rule(original)
    weak = "A person standing somewhere with some lighting."
    assert len(missing_keywords(weak, anchor)) == 6
    assert sanitise(weak, original, anchor, 140) == f"{weak} A{original[1:]}"


def test_low_confidence_on_average_is_taken_for_a_limit_of_the_models():
    lost, fair = verdict("three", sure=0.52), verdict("three", sure=0.68)
    run = play(lost, lost, fair, lost, lost)
    assert run.stopping_reason == "model_limitation_inferred"


def test_a_bad_first_image_does_not_end_the_run():
    run = play(verdict("square"), verdict())
    assert run.iterations[0].failure_type == "missing_subject"
    assert run.iterations[0].decision.startswith("Not accepted: its vision score, 50, is under 85.")
    assert run.stopping_reason == "target_achieved"


def test_regenerations_belong_to_their_rewrite_in_a_plateau():
    one, two, three = verdict("red"), verdict("red", "one"), verdict("red", "one", "blue")
    run = play(two, three, one, one, one)
    assert actions(run) == ["initial", "rewrite", "regenerate", "rewrite", "rewrite"]
    assert run.stopping_reason == "diminishing_returns"


def test_with_no_rewrites_left_and_nothing_accepted_it_regenerates_without_a_cap():
    run = play(*[verdict("square")] * 7, rewrite_budget=1, max_iterations=7)
    assert actions(run) == ["initial", "rewrite", *["regenerate"] * 5]
    assert len({iteration.seed for iteration in run.iterations}) == 7


def test_a_last_rewrite_that_gained_lets_the_run_go_on():
    run = play(verdict("red", "one"), verdict("red"), verdict("red"), verdict(), rewrite_budget=1)
    assert run.stopping_reason == "target_achieved"


def test_the_target_is_tested_before_the_image_budget():
    assert play(verdict(), max_iterations=1).stopping_reason == "target_achieved"


def test_vision_risk_is_tested_before_the_image_budget():
    run = play(verdict("red"), DRIFTED, max_iterations=2)
    assert run.stopping_reason == "vision_risk_prevented"


def test_a_plateau_is_tested_before_the_rewrite_budget():
    assert play(*[verdict("red")] * 3, rewrite_budget=2).stopping_reason == "diminishing_returns"


def test_edit_goes_back_to_the_best_image_when_an_edit_drifts():
    run = play(verdict("red"), verdict("square"), verdict(), strategy="edit")
    first, drifted, last = run.iterations
    assert (drifted.source, last.source, last.based_on) == (first.image, first.image, 1)
    assert "goes back to image 1" in drifted.decision
    assert last.sent_prompt.endswith("Change only this: the circles red.")
    assert last.prompt == run.user_prompt


def test_edit_builds_on_an_edit_that_helped():
    run = play(verdict("red", "one"), verdict("one"), verdict(), strategy="edit")
    assert [iteration.source for iteration in run.iterations] == [None, "image-1", "image-2"]


def test_best_of_n_changes_only_the_seed_and_is_not_stopped_by_drift():
    run = play(verdict("red"), DRIFTED, verdict("red"), verdict(), strategy="best_of_n")
    assert {iteration.prompt for iteration in run.iterations} == {run.user_prompt}
    assert run.stopping_reason == "target_achieved"


def test_best_of_n_can_be_made_to_spend_its_whole_budget():
    settings = {"strategy": "best_of_n", "spend_whole_budget": True, "max_iterations": 3}
    run = play(verdict(), verdict("red"), verdict(), **settings)
    assert (run.stopping_reason, run.winner.iteration) == ("target_achieved", 1)
