import ast
import gettext
import re

import pytest
from django.urls import reverse
from django.utils import translation
from django.utils.translation.template import templatize

from tests.support.cast import signed_in
from tests.support.server import CHECKOUT

CATALOGUE = CHECKOUT / "proofplate/locale/zh_Hans/LC_MESSAGES/django.po"
STRING = r"""u?("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdr]")


@pytest.fixture(scope="module")
def written():
    """The .po file, keyed as a compiled catalogue is."""
    translations = {}
    for block in CATALOGUE.read_text(encoding="utf-8").split("\n\n")[1:]:
        fields = re.findall(r'^(msg\S+) ((?:".*"\n?)+)', block, re.MULTILINE)
        entry = {name: ast.literal_eval(f"({value})") for name, value in fields}
        key = f"{entry['msgctxt']}\4{entry['msgid']}" if "msgctxt" in entry else entry["msgid"]
        if "msgid_plural" in entry:
            translations[key, 0] = entry["msgstr[0]"]
        else:
            translations[key] = entry["msgstr"]
    return {key: text for key, text in translations.items() if text}


def strings_of_the_app():
    for path in (CHECKOUT / "prompthistory").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "gettext_lazy"):
                yield node.args[0].value
    for path in (CHECKOUT / "templates").glob("**/prompthistory/**/*.html"):
        source = templatize(path.read_text(encoding="utf-8"))
        yield from map(ast.literal_eval, re.findall(rf"gettext\({STRING}", source))


def msgid(key):
    return key if isinstance(key, str) else key[0]


def test_the_compiled_catalogue_is_the_written_one(written):
    with CATALOGUE.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    assert {key: text for key, text in compiled.items() if key} == written


def test_every_string_of_the_app_is_translated(written):
    strings = set(strings_of_the_app())
    assert {"The prompt is empty.", "Draw again", "Version %(number)s"} <= strings
    assert sorted(strings - set(map(msgid, written))) == []


def test_a_translation_keeps_its_placeholders(written):
    for key, text in written.items():
        assert sorted(PLACEHOLDER.findall(text)) == sorted(PLACEHOLDER.findall(msgid(key))), key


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
