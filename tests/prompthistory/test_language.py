from django.urls import reverse
from django.utils import translation

from tests.support.cast import signed_in


def test_a_workers_error_is_in_the_language_of_whoever_asked(editor, position, scripted, run_steps):
    sent = {"feedback": "手画错了", "based_on": position.current_version_id}
    client, chinese = signed_in(editor), {"Accept-Language": "zh-CN"}
    client.post(reverse("prompthistory:feedback", args=[position.pk]), sent, headers=chinese)
    scripted.replies.append("抱歉")
    with translation.override("en"):
        run_steps()
    html = client.get(position.get_absolute_url(), headers=chinese).text
    translation.deactivate()
    assert "提示词历史" in html
    assert "模型的回复中没有新的提示词" in html
