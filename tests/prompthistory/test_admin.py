from django.urls import reverse

from prompthistory.core.tags import write_tag
from prompthistory.models import PromptVersion
from prompthistory.services import documents
from tests.prompthistory.samples import (
    STORY,
    edit,
    exported,
    fresh,
    imported,
    story_of,
    texts_of,
)
from tests.support.cast import signed_in

VERSIONS = "admin:prompthistory_promptversion_changelist"


def test_the_admins_list_marks_an_author_that_a_file_only_claims(owner, editor, team, document):
    imported(owner, team, exported(owner, document))
    html = signed_in(owner).get(reverse("admin:prompthistory_promptversion_changelist")).text
    assert html.count(f">{editor.username} (imported)</td>") == 2
    assert html.count(f">{editor.username}</td>") == 2


def test_the_admin_finds_versions_by_text_author_and_team(
    editor, auditor, outsider, cast, position
):
    edit(cast.owner, position, "蓝色的 fox")
    documents.create_document(outsider, cast.other_team, "Theirs", write_tag("their fox"))

    def found(**query):
        return {
            v.text for v in signed_in(auditor).get(reverse(VERSIONS), query).context["cl"].queryset
        }

    assert found(q="fox") == {"red fox", "old mill", "蓝色的 fox"}
    assert found(q="蓝色") == found(author_name="owner") == {"蓝色的 fox"}
    assert found(position__team__id__exact=cast.other_team.pk) <= {
        "red fox",
        "old mill",
        "蓝色的 fox",
    }


def test_the_admins_revert_action_adds_a_version_and_is_not_for_auditors(owner, auditor, position):
    edit(owner, position, "blue fox")
    action = {"action": "revert", "_selected_action": position.current_version_id}
    signed_in(auditor).post(reverse(VERSIONS), action)
    assert PromptVersion.objects.count() == 3
    signed_in(owner).post(reverse(VERSIONS), action)
    assert texts_of(position) == ["red fox", "blue fox", "red fox"]
    assert story_of(fresh(position).document) == [STORY]


def test_an_admin_restores_a_deleted_document(owner, document):
    documents.delete_document(owner, document)
    client, action = signed_in(owner), {"action": "restore", "_selected_action": document.pk}
    assert client.get(document.get_absolute_url()).status_code == 404
    client.post(reverse("admin:prompthistory_document_changelist"), action)
    assert client.get(document.get_absolute_url()).status_code == 200


def test_an_auditor_goes_from_a_prompt_to_its_log_and_not_to_an_empty_history(
    editor, auditor, position
):
    edit(editor, position, "blue fox")
    client = signed_in(auditor)
    html = client.get(reverse("admin:prompthistory_promptposition_change", args=[position.pk])).text
    assert (position.audit_log_url in html, "historylink" in html) == (True, False)
    log = client.get(position.audit_log_url)
    assert (log.context["subjects"], len(log.context["rows"])) == ([position], 2)
    assert f'href="?document={position.document_id}"' in log.text


def test_the_log_does_not_name_another_teams_document(outsider, other_team, document):
    url = reverse("teams:audit", args=[other_team.pk], query={"document": document.pk})
    assert document.title not in signed_in(outsider).get(url).text
