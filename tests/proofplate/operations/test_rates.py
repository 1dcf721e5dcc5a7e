from tests.support.cast import signed_in


def test_each_person_may_send_only_so_many_forms_a_minute(cast, monkeypatch):
    monkeypatch.setenv("PROOFPLATE_MAX_FORMS_PER_MINUTE", "2")
    clock = [6_000_010]
    monkeypatch.setattr("proofplate.web.rates.time", type("Clock", (), {"time": lambda: clock[0]}))
    editor, viewer = signed_in(cast.editor), signed_in(cast.viewer)

    def send(client):
        return client.post("/language/", {"language": "en"})

    assert [send(editor).status_code for _ in range(3)] == [302, 302, 429]
    assert send(editor)["Retry-After"] == "60"
    assert "PROOFPLATE_MAX_FORMS_PER_MINUTE" in send(editor).text
    assert editor.get("/teams/new/").status_code == 200
    assert send(viewer).status_code == 302
    clock[0] += 60
    assert send(editor).status_code == 302


def test_strangers_behind_a_proxy_are_counted_by_the_address_that_it_adds(
    client, db, settings, monkeypatch
):
    monkeypatch.setenv("PROOFPLATE_MAX_FORMS_PER_MINUTE", "1")
    monkeypatch.setattr("proofplate.web.rates.time", type("Clock", (), {"time": lambda: 60}))
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    senders = ["192.0.2.1", "192.0.2.2", "192.0.2.99, 192.0.2.1"]
    replies = [client.post("/language/", headers={"X-Forwarded-For": each}) for each in senders]
    assert [reply.status_code for reply in replies] == [302, 302, 429]
