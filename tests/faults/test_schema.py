"""Whatever is sent to an operation, there is no 500, and no reply outside the OpenAPI schema."""

import os
import random
from itertools import count

import hypothesis
import pytest
from django.http import JsonResponse
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.core.failures import FailureGroup

from proofplate.providers.services.roles import use_practice
from tests.faults.target import API_ROUTES, Target, schema, undone, validate

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("PROOFPLATE_TEST_EXAMPLES", 2))
SEED = int(os.environ.get("PROOFPLATE_TEST_SEED", 1))
AWKWARD = {
    "string": ["a\0b", "a\ud800b", "x" * 300, "", "9" * 30],
    "integer": [2**31, 2**63, -(2**63) - 1, 10**400],
    "number": [1e308, -1e308, 5e-324, 10**400],
}


@pytest.mark.parametrize("name", API_ROUTES)
def test_an_operation_keeps_to_the_schema(name, cast, run_steps, record_property):
    use_practice(cast.owner, cast.team)
    target, jobs = Target(API_ROUTES[name], cast), count()

    def attempt(send, *parts):
        """Some accepted work is done too, since a worker's crash is a 500 that comes late."""
        with undone():
            reply = send(*parts)
            if reply.status_code == 202 and next(jobs) < EXAMPLES // 2:
                try:
                    run_steps()
                except BaseException as error:
                    error.add_note(f"Sent {parts!r:.1500}")
                    raise
                target.follow(reply["Location"])
        return reply

    assert attempt(target.send_good).status_code == API_ROUTES[name].status
    if target.method == "GET":
        run_steps()
    awkward = list(awkward_calls(target))
    for parts in random.Random(SEED).sample(awkward, min(len(awkward), 10 * EXAMPLES)):
        attempt(target.send, *parts)

    @hypothesis.seed(SEED)
    @hypothesis.settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.data())
    def generated(data):
        mode = data.draw(st.sampled_from(list(GenerationMode)))
        case = data.draw(target.operation.as_strategy(generation_mode=mode))
        for parts in calls_from(case, target):
            attempt(target.send, *parts)

    jobs = count()
    generated()
    record_property("statuses", dict(target.statuses))


def calls_from(case, target):
    """The case as it is, and then one key at a time in a call that is otherwise good."""
    query, headers = dict(case.query or {}), dict(case.headers or {})
    headers.pop("Authorization", None)
    body = case.body if target.has_body else None
    if not isinstance(body, dict | list | str | int | float | None):
        body = None
    yield query, body, headers
    for key in query:
        yield good_query(target) | {key: query[key]}, target.good
    for key in body if isinstance(body, dict) else []:
        yield {}, target.good | {key: body[key]}


def good_query(target):
    return {} if target.has_body else target.good


def awkward_calls(target):
    for parameter in target.operation.query:
        for value in [*AWKWARD["string"], *AWKWARD["integer"], "inf", "0001-01-01T00:00+23:59"]:
            yield good_query(target) | {parameter.name: value}, target.good
    for field, (_, content) in target.files.items():
        for text in AWKWARD["string"]:
            yield {}, target.good, None, {field: (f"{text}.csv", content)}
    if target.has_body:
        for body in spoilt(target.body_shape, target.good):
            yield {}, body


def spoilt(shape, good, within=()):
    """Copies of `good`, each with an awkward value in one of the places that `shape` has."""
    if name := shape.get("$ref", "").rpartition("/")[2]:
        if name not in within:
            yield from spoilt(
                schema().raw_schema["components"]["schemas"][name], good, (*within, name)
            )
        return
    for member in shape.get("anyOf", []) + shape.get("oneOf", []):
        yield from spoilt(member, good, within)
    for key, inner in shape.get("properties", {}).items():
        rest = good if isinstance(good, dict) else {}
        yield from (rest | {key: value} for value in spoilt(inner, rest.get(key), within))
    if isinstance(shape.get("items"), dict):
        first, *rest = good if isinstance(good, list) and good else [None]
        yield from ([value, *rest] for value in spoilt(shape["items"], first, within))
    if "enum" not in shape:
        yield from AWKWARD.get(str(shape.get("type")), [])


def test_each_file_of_a_figure_keeps_to_the_schema(cast, run_steps):
    target = Target(API_ROUTES["POST api:figures"], cast)
    url = target.send_good()["Location"]
    run_steps()
    files = target.follow(url).json()["result"]["metadata"]["files"]
    assert {target.follow(file).status_code for file in files.values()} == {200}


def test_every_operation_is_tried():
    operations = [method for path in schema().raw_schema["paths"].values() for method in path]
    assert len(operations) == len(API_ROUTES)


@pytest.mark.parametrize(("body", "status"), [({"role": "king"}, 200), ({}, 400), ({}, 500)])
def test_a_reply_outside_the_schema_is_noticed(body, status):
    with pytest.raises(FailureGroup):
        validate(schema()["/api/v1/me/"]["GET"], JsonResponse(body, status=status))
