from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction

from proofplate.errors import Refusal
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.models import Allowance, ProviderCall
from proofplate.providers.protocols import (
    Abilities,
    ImageRequest,
    ModelRole,
    Questions,
    Result,
    TextRequest,
)
from proofplate.providers.services import generator_for, judge_for, require_ready, writer_for
from proofplate.providers.services.budget import budget_of
from tests.proofplate.providers.fake import MODEL, plain_picture
from tests.proofplate.providers.loopback import failure_of
from tests.support.cast import api_client

HI = TextRequest("Hi")


def outcomes():
    return list(ProviderCall.objects.order_by("created_at").values_list("attempt", "outcome"))


def test_a_call_is_on_the_ledger_before_it_is_sent_and_completed_after(scripted, editor, team):
    scripted.replies.append(lambda request: str(outcomes()))
    subject = team.memberships.first()
    result = writer_for(editor, team, subject=subject).write(HI)
    call = ProviderCall.objects.get(pk=result.call_id)
    assert (result.text, result.provider) == ("[(1, 'sent')]", "openai_compatible")
    assert (call.actor_name, call.role, call.model, call.outcome) == (
        "editor",
        "writer",
        MODEL,
        "ok",
    )
    assert (call.input_tokens, call.output_tokens, call.subject_id) == (12, 5, subject.pk)
    assert call.seconds >= 0


def test_a_worker_that_dies_in_a_call_leaves_it_counted(scripted, editor, team):
    scripted.replies.append(SystemExit())
    with pytest.raises(SystemExit):
        writer_for(editor, team).write(HI)
    assert (outcomes(), budget_of(team).used) == ([(1, "sent")], 1)


def test_a_call_cannot_be_made_inside_a_transaction(scripted, editor, team):
    with pytest.raises(RuntimeError, match="durable"), transaction.atomic():
        writer_for(editor, team).write(HI)
    assert scripted.requests == []


def test_passing_trouble_is_retried_after_the_delay_that_the_service_asks(scripted, editor, team):
    slow_down = ProviderError(Problem.RATE_LIMITED, retry_after=17.5)
    scripted.replies += [slow_down, ProviderError(Problem.UNAVAILABLE), "Hello"]
    assert writer_for(editor, team).write(HI).text == "Hello"
    assert scripted.waits[0] == 17.5
    assert 4 <= scripted.waits[1] <= 6
    assert outcomes() == [(1, "rate_limited"), (2, "unavailable"), (3, "ok")]


def test_an_outage_ends_after_three_attempts(scripted, editor, team):
    scripted.replies += [ProviderError(Problem.UNAVAILABLE)] * 4
    assert failure_of(writer_for(editor, team).write, HI).code == "provider_failed"
    assert (len(outcomes()), len(scripted.waits)) == (3, 2)


def test_a_long_delay_is_reported_and_not_cut_short(scripted, editor, team):
    scripted.replies.append(ProviderError(Problem.RATE_LIMITED, retry_after=900))
    assert "900 s" in failure_of(writer_for(editor, team).write, HI).suggestion
    assert (len(outcomes()), scripted.waits) == (1, [])


@pytest.mark.parametrize(
    "problem", sorted(set(Problem) - {Problem.RATE_LIMITED, Problem.UNAVAILABLE})
)
def test_other_trouble_is_recorded_with_its_cost_and_not_retried(scripted, editor, team, problem):
    usage = Result(model="answered-2", input_tokens=9)
    scripted.replies.append(ProviderError(problem, "Why\0 not", usage=usage))
    error = failure_of(writer_for(editor, team).write, HI)
    call = ProviderCall.objects.get()
    assert (call.outcome, call.error, call.input_tokens) == (problem, error.message, 9)
    assert call.error.endswith("Why not")


def test_a_spent_budget_stops_calls_until_the_next_month(scripted, editor, team):
    Allowance.objects.update_or_create(team=team, defaults={"monthly_calls": 1})
    scripted.replies += ["One", "Two"]
    writer = writer_for(editor, team)
    writer.write(HI)
    for refused in (lambda: writer.write(HI), lambda: require_ready(team, ModelRole.WRITER)):
        with pytest.raises(Refusal) as caught:
            refused()
        assert caught.value.code == "budget_spent"
    assert budget_of(team).renews_on.isoformat() in caught.value.suggestion
    ProviderCall.objects.update(created_at=budget_of(team).since - timedelta(seconds=1))
    assert writer.write(HI).text == "Two"


@pytest.mark.django_db(transaction=True)
def test_twenty_calls_at_once_cannot_overspend_a_budget_of_five(
    scripted, editor, team, monkeypatch
):
    monkeypatch.setenv("PROOFPLATE_MONTHLY_CALLS", "5")
    scripted.replies += ["ok"] * 20

    def call(_):
        try:
            return writer_for(editor, team).write(HI).text
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(call, range(20))) == ["budget_spent"] * 15 + ["ok"] * 5
    assert len(outcomes()) == len(scripted.requests) == 5


def test_only_an_editor_of_the_team_can_spend_its_calls(scripted, cast):
    for person, code in [(cast.viewer, "forbidden"), (cast.outsider, "not_found")]:
        with pytest.raises(Refusal) as caught:
            judge_for(person, cast.team)
        assert caught.value.code == code


def test_a_picture_without_a_seed_gets_a_new_one_each_time(scripted, editor, team):
    generator = generator_for(editor, team)
    assert len({generator.generate(ImageRequest("a fox")).seed for _ in range(3)}) == 3


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (ImageRequest(" "), "empty"),
        (ImageRequest("x" * 8001), "PROOFPLATE_MAX_PROMPT_CHARACTERS"),
        (ImageRequest("a fox", seed=-1), "seed"),
        (ImageRequest("a fox", size=(0, 9)), "width"),
        (ImageRequest("a fox", size=(9000, 9000)), "megapixels"),
        (ImageRequest("a fox", source=plain_picture()), "cannot edit"),
    ],
)
def test_a_hopeless_request_costs_no_call(scripted, editor, team, request_, words):
    scripted.abilities = Abilities()
    with pytest.raises(Refusal, match=words):
        generator_for(editor, team).generate(request_)
    assert outcomes() == []


def test_the_api_lists_and_filters_only_the_teams_own_calls(scripted, cast):
    scripted.replies.append(ProviderError(Problem.BLOCKED))
    scripted.verdicts.append([0.9])
    failure_of(writer_for(cast.editor, cast.team).write, HI)
    judge_for(cast.owner, cast.team).ask(Questions(plain_picture(), ("Is it?",)))

    def listed(user, **filters):
        results = api_client(user).get("/api/v1/providers/calls/", filters).json()["results"]
        return [(call["actor"], call["role"], call["outcome"]) for call in results]

    judged, written = ("owner", "judge", "ok"), ("editor", "writer", "blocked")
    assert listed(cast.auditor) == [judged, written]
    assert (
        listed(cast.auditor, outcome="blocked") == listed(cast.owner, actor="Editor") == [written]
    )
    assert listed(cast.auditor, role="judge", since="2000-01-01") == [judged]
    assert listed(cast.outsider) == []
