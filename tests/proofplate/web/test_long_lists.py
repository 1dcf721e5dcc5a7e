"""The text index and the paginator change what a page costs, never what it shows."""

from datetime import UTC, datetime

import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from prompthistory.models import Document
from proofplate.web.paging import LookAheadPaginator
from proofplate.web.search import narrowed, narrowing
from proofplate.web.search.indexes import index_of
from tests.support.cast import signed_in

DOCUMENTS = "/admin/prompthistory/document/"
TITLES = [
    "Tern eggs",
    "EGGSHELL 100%",
    "a_b \\ c",
    'say "eggs" NOT OR',
    "北极燕鸥的蛋",
    "Ärger",
    "e*g",
]


def titled(team, *titles):
    return Document.objects.bulk_create(Document(team=team, title=title) for title in titles)


def candidates(text):
    return {row.title for row in narrowed(Document.objects.all(), text, ["title"])}


def test_a_search_looks_at_the_rows_that_may_match_and_follows_their_changes(team):
    first, second, *_ = titled(team, *TITLES)
    assert candidates("eggs") == {TITLES[0], TITLES[1], TITLES[3]}
    assert candidates("燕鸥的") == {TITLES[4]}

    Document.objects.filter(pk=first.pk).update(title="Puffin burrows")
    second.delete()
    assert candidates("eggs") == {TITLES[3]}
    assert candidates("burrow") == {"Puffin burrows"}


@settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None, derandomize=True
)
@given(st.sampled_from(TITLES), st.integers(0, 9), st.integers(1, 12), st.booleans())
def test_no_match_is_lost(team, title, start, length, shout):
    if not Document.objects.exists():
        titled(team, *TITLES)
    text = title[start : start + length]
    text = text.upper() if shout else text
    matching = Document.objects.filter(title__mentions=text)
    assert {row.title for row in matching} <= candidates(text)


@pytest.mark.parametrize("text", ["ärger", "ЛИСА (", "ΛΥΚ"])
def test_a_search_ignores_case_in_any_alphabet(team, viewer, text):
    titled(team, "Ärger: лиса (λυκ)", "Tern eggs")
    page = signed_in(viewer).get("/documents/", {"q": text}).context["page"]
    assert [row.title for row in page] == ["Ärger: лиса (λυκ)"]


def test_a_common_word_is_left_to_the_query(team, monkeypatch):
    monkeypatch.setattr(narrowing, "MOST_CANDIDATES", 2)
    titled(team, *TITLES)
    assert candidates("eggs") == set(TITLES)
    assert candidates("eggs tern") == {TITLES[0]}


def test_rows_that_came_while_the_index_was_down_are_found_before_and_after_it_is_built(team):
    index_of(Document).drop()
    titled(team, *TITLES)
    assert TITLES[0] in candidates("tern")
    connection.check_constraints()  # PostgreSQL builds no index while checks are pending.
    index_of(Document).build()
    assert candidates("tern") == {TITLES[0]}


@pytest.mark.parametrize(
    ("asked", "count", "first", "has_next"),
    [
        (None, "10+", "00", True),
        ("7", "22+", "12", True),
        ("12", "25", "22", True),
        ("99", "25", "24", False),
        ("x", "10+", "00", True),
    ],
)
def test_a_count_that_stopped_early_says_so(team, asked, count, first, has_next):
    titled(team, *(f"{number:02}" for number in range(25)))
    paginator = LookAheadPaginator(Document.objects.order_by("title"), 2, asked)
    page = paginator.get_page(asked)
    assert (str(paginator.count), page[0].title, page.has_next()) == (count, first, has_next)


def test_the_admin_gives_no_false_total(team, auditor):
    titled(team, *["Terns"] * 260)
    client = signed_in(auditor)
    assert "250+ documents" in client.get(DOCUMENTS).text
    assert "260 documents" in client.get(DOCUMENTS, {"p": 3}).text


def test_the_admin_filters_from_one_day_to_another(team, auditor):
    for day in (1, 2, 3):
        at = datetime(2026, 3, day, 23, 30, tzinfo=UTC)
        Document.objects.create(team=team, title=f"Day {day}", created_at=at)

    def found(first, last):
        page = signed_in(auditor).get(
            DOCUMENTS, {"created_at__gte": first, "created_at__lte": last}
        )
        return page.context and {row.title for row in page.context["cl"].result_list}

    assert found("2026-03-02", "2026-03-02") == {"Day 2"}
    assert found("", "2026-03-02") == {"Day 1", "Day 2"}
    assert found("soon", "") is None
    assert found("", "9999-12-31") is None
