"""The Chinese catalogue, against the source. After `make messages`, fill in the .po file."""

import ast
import gettext
import re

import pytest
from django.utils.translation.template import templatize

from tests.support.server import CHECKOUT

CATALOGUE = CHECKOUT / "proofplate/locale/zh_Hans/LC_MESSAGES/django.po"
MARKER = r"\b(?:_|n?p?gettext(?:_lazy|_noop)?)"
STRING = r"""u?("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
PLACEHOLDER = re.compile(r"%(?:%|(?:\(\w+\))?[\d.]*[sdrgf])|\{\w*\}")


@pytest.fixture(scope="module")
def entries():
    """The translated entries of the .po file. A fuzzy one is a guess, which is not compiled."""
    found = {}
    for block in CATALOGUE.read_text(encoding="utf-8").split("\n\n")[1:]:
        fields = re.findall(r'^(msg\S+) ((?:".*"\n?)+)', block, re.MULTILINE)
        entry = {name: ast.literal_eval(f"({value})") for name, value in fields}
        entry["msgstr"] = entry.get("msgstr") or entry.get("msgstr[0]")
        if entry["msgstr"] and "#, fuzzy" not in block:
            found[key_of(entry.get("msgctxt"), entry["msgid"])] = entry
    return found


def key_of(context, text):
    return f"{context}\4{text}" if context else text


def marked_in_python(source):
    if "gettext" not in source:
        return
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
            if re.fullmatch(MARKER, name):
                texts = [getattr(each, "value", None) for each in node.args]
                text = texts["pgettext" in name]
                if isinstance(text, str):
                    yield key_of("pgettext" in name and texts[0], text)


def marked_in_template(source):
    calls = re.findall(rf"({MARKER})\({STRING}(?:, {STRING})?", templatize(source))
    for name, first, second in calls:
        texts = [ast.literal_eval(each) for each in (first, second) if each]
        yield key_of(*texts) if "pgettext" in name else texts[0]


def marked_strings():
    apps = [path.parent for path in CHECKOUT.glob("*/__init__.py")]
    for app in apps:
        if app.name not in ("tests", "benchmarks"):
            for path in app.rglob("*.py"):
                yield from marked_in_python(path.read_text(encoding="utf-8"))
    for path in (CHECKOUT / "templates").rglob("*.html"):
        yield from marked_in_template(path.read_text(encoding="utf-8"))


def test_the_compiled_catalogue_is_the_written_one(entries):
    with CATALOGUE.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    written = {
        (key, 0) if "msgid_plural" in entry else key: entry["msgstr"]
        for key, entry in entries.items()
    }
    assert {key: text for key, text in compiled.items() if key} == written


def test_every_marked_string_is_translated(entries):
    strings = set(marked_strings())
    one_of_each_kind = {
        "The prompt is empty.",
        "Colour-blind safe",
        "Draw again",
        "Version %(number)s",
        "%(counter)s check passed",
        "of a picture\4Setting",
        "of a check\4Failed",
    }
    assert one_of_each_kind <= strings
    assert sorted(strings - set(entries)) == []


def test_a_translation_keeps_its_placeholders(entries):
    def placeholders(text):
        found = PLACEHOLDER.findall(text)
        # Those without a name are filled in order.
        return {each for each in found if "(" in each}, [each for each in found if "(" not in each]

    for key, entry in entries.items():
        english = entry.get("msgid_plural", entry["msgid"])
        assert placeholders(entry["msgstr"]) == placeholders(english), key
