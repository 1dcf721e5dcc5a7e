"""What the loop makes of a judge's replies."""

import json

import pytest

from proofplate.providers.clients.chat import ChatClient
from proofplate.providers.protocols import (
    Questions,
    TextResult,
)
from refinement.core.loop import (
    Models,
    drive,
    resume,
)
from tests.refinement.core.kit import (
    BLOCK,
    GARBLED,
    asked,
    begin,
    finish,
    play,
    script,
    verdict,
)


def test_an_image_that_the_judge_will_not_look_at_is_kept_without_a_score():
    fake = script([BLOCK, verdict()])
    run = finish(resume(finish(begin(fake), fake)), fake)
    assert (run.iterations[0].accuracy_score, run.iterations[0].error) == (None, BLOCK.message)
    assert run.winner.iteration == 2


def test_an_unreadable_verdict_gets_one_repair_and_is_then_an_error_and_no_score():
    fake = script([GARBLED, GARBLED, verdict()])
    halted = finish(begin(fake), fake)
    assert [request.unreadable_reply for request in asked(fake, Questions)] == ["", "7 of 10"]
    assert (halted.status, halted.winner, halted.iterations[0].confidence) == ("failed", None, None)

    run = finish(resume(halted), fake)
    assert (len(run.iterations), run.winner.error, run.winner.accuracy) == (1, None, 100)


class ChatJudge(ChatClient):
    def __init__(self, text):
        self.text, self.calls = text, 0

    def write(self, request):
        self.calls += 1
        return TextResult(text=self.text, model="chat")


def chat_verdict(confidence):
    said = [(1, "yes"), (2, "no")]
    return {
        "answers": [
            {"number": number, "reason": "Seen.", "answer": answer, "confidence": confidence}
            for number, answer in said
        ]
    }


def judged_by(text):
    fake, judge = script(), ChatJudge(text)
    return drive(begin(fake, "foxes"), Models(fake, judge), fake.store), judge.calls


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(chat_verdict(87.5)),
        f"```json\n{json.dumps(chat_verdict(87.5))}\n```",
        f"Sure: {json.dumps(chat_verdict(87.5))}",
        repr(chat_verdict(87.5)),
    ],
)
def test_a_hosted_judges_verdict_is_read_however_it_is_wrapped(text):
    run, calls = judged_by(text)
    assert (run.winner.accuracy, run.winner.vision, calls) == (100, 87.5, 1)


@pytest.mark.parametrize("text", ["2 flaws, so 7 of 10", json.dumps(chat_verdict(140))])
def test_a_hosted_judges_muddle_is_an_error_and_never_a_guessed_score(text):
    run, calls = judged_by(text)
    assert (run.error["code"], run.iterations[0].accuracy_score) == ("provider_failed", None)
    assert calls == 2


def test_a_probability_out_of_range_is_no_score():
    fake = script([[1.4] * 8, [float("nan")] * 8])
    run = finish(begin(fake), fake)
    assert (run.status, run.iterations[0].accuracy_score) == ("failed", None)


def test_the_explanation_does_not_round_confidence_up_to_certainty():
    assert "99.6% confidence" in play(verdict(sure=0.996)).explanation
