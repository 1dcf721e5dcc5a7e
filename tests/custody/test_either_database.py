from django.db import connection
from django.urls import reverse

from tests.support.cast import signed_in


def test_a_search_for_a_nul_character_is_no_fault_of_the_server(owner):
    url = reverse("admin:teams_auditentry_changelist")
    reply = signed_in(owner).get(url, {"actor_name": "a\0"})
    assert reply.status_code == {"sqlite": 200, "postgresql": 400}[connection.vendor]
