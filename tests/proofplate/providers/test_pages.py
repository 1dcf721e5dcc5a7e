import pytest
from django.urls import reverse

from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.protocols import TextRequest
from proofplate.providers.services import writer_for
from proofplate.providers.services.accounts import AccountChange, add_account
from proofplate.providers.services.budget import budget_of
from proofplate.providers.services.roles import assignments
from proofplate.teams.models import User
from tests.proofplate.providers.loopback import KEY, failure_of
from tests.support.browser import scrolls_sideways, sign_in
from tests.support.cast import signed_in

MARKUP = "<script>alert(1)</script>"


def test_only_an_admin_is_offered_the_controls(owner, viewer):
    assert "Use practice" in signed_in(owner).get(reverse("providers:setup")).text
    page = signed_in(viewer).get(reverse("providers:setup")).text
    assert "An admin of the team can do that" in page
    assert "Use practice" not in page


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"role": "poet"}, "no such role"),
        ({"role": "judge", "account": "nobody"}, "no such account"),
    ],
)
def test_a_bad_choice_is_explained(owner, team, form, words):
    url = reverse("providers:choose", args=[team.pk])
    assert words in signed_in(owner).post(url, form, follow=True).text
    assert assignments(team) == {}


def test_an_instance_admin_sets_the_budget(team):
    client = signed_in(User.objects.create(username="operator", is_superuser=True))
    for calls in (12, -1):
        client.post(reverse("providers:allowance", args=[team.pk]), {"monthly_calls": calls})
        assert budget_of(team).limit == 12


def test_markup_in_a_name_or_an_error_stays_text(scripted, owner, team):
    add_account(owner, team, "openai", AccountChange(MARKUP, KEY))
    scripted.replies.append(ProviderError(Problem.REJECTED, MARKUP))
    failure_of(writer_for(owner, team).write, TextRequest("Hi"))
    for name in ("providers:setup", "providers:ledger"):
        page = signed_in(owner).get(reverse(name)).text
        assert "&lt;script&gt;" in page
        assert MARKUP not in page


def test_the_ledger_page_takes_as_many_queries_however_long_it_is(
    scripted, owner, team, django_assert_max_num_queries
):
    scripted.replies += ["Hello"] * 31
    client, writer = signed_in(owner), writer_for(owner, team)
    writer.write(TextRequest("Hi"))
    with django_assert_max_num_queries(40) as short:
        client.get(reverse("providers:ledger"))
    for _ in range(30):
        writer.write(TextRequest("Hi"))
    with django_assert_max_num_queries(len(short.captured_queries)):
        assert "372 tokens in and 155 out" in client.get(reverse("providers:ledger")).text


@pytest.mark.slow
@pytest.mark.browser
def test_an_admin_tries_practice_then_picks_and_tests_a_model(make_instance, vendor, page):
    vendor.answer("GET /models/my-model", {"id": "my-model", "object": "model"})
    server = make_instance(OPENAI_API_KEY=KEY, OPENAI_BASE_URL=vendor.url)
    server.add_user("owner", "admin")
    sign_in(page, server.start(), "owner")
    page.goto(f"{server.url}/models/")
    page.get_by_role("button", name="Use practice").click()
    page.get_by_text("now uses the practice provider").wait_for()

    writer = page.get_by_role("region", name="Writer")
    assert not writer.get_by_label("Model").is_editable()
    writer.get_by_label("Account").select_option("openai")
    writer.get_by_label("Model").fill("my-model")
    writer.get_by_role("button", name="Save and test").click()
    page.get_by_text("Writer passed the test.").wait_for()

    page.set_viewport_size({"width": 360, "height": 700})
    assert not scrolls_sideways(page)
    page.get_by_role("link", name="Ledger").click()
    page.get_by_role("row", name="my-model").get_by_text("Answered").wait_for()
    assert not scrolls_sideways(page)
