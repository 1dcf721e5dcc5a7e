import re

import pytest

from figures.core.manuscripts.conventions import file_name
from figures.core.manuscripts.fitting import refitted
from figures.core.manuscripts.latex import escape
from figures.core.manuscripts.legends import legend_of
from figures.core.spec.request import FigureRequest


@pytest.mark.parametrize(
    ("caption", "bold"),
    [
        ("Growth of E. coli vs. time. Bars are s.e.m.", ["Growth of E. coli vs. time."]),
        ("Mean ± s.e.m. of 2.5 mg doses. More.", ["Mean ± s.e.m. of 2.5 mg doses."]),
        ("Drought. a, Height. b, Mass in a, not b.", ["Drought.", "a", "b"]),
        ("(A) Height. (B) Mass (g) by site.", ["(A)", "(B)"]),
        ("A title\nand its text", ["A title"]),
        ("体重随翼长增加。每点一只。", ["体重随翼长增加。"]),
        ("word " * 60 + ".", []),
    ],
)
def test_the_first_sentence_and_panel_letters_are_bold_and_no_word_changes(caption, bold):
    pieces = legend_of(caption)
    assert [piece.text for piece in pieces if piece.bold] == bold
    assert "".join(piece.text for piece in pieces) == caption


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("5% of R&D_1 costs $3 #2", r"5\% of R\&D\_1 costs \$3 \#2"),
        (r"\input{notes}", r"\textbackslash{}input\{notes\}"),
        ("^^5c ~", r"\textasciicircum{}\textasciicircum{}5c \textasciitilde{}"),
        ("P < 0.05\n\nα ≥ 1", r"P \textless{} 0.05 \ensuremath{\alpha} \ensuremath{\geq} 1"),
        ("CO₂ m⁻", r"CO\textsubscript{2} m\textsuperscript{\ensuremath{-}}"),
        ("IC₅₀ 10⁻³", r"IC\textsubscript{50} 10\textsuperscript{\ensuremath{-}3}"),
        ('"wild" type ("WT")', "“wild” type (“WT”)"),
        ("▲, 5\N{NO-BREAK SPACE}mg\N{THIN SPACE}%", r"\ensuremath{\blacktriangle}, 5~mg\,\%"),
        ("a--b\x07", "a-{}-b"),
    ],
)
def test_latex_shows_what_was_typed(text, latex):
    assert escape(text) == latex


def test_no_character_leaves_latex_a_special_one_to_act_on():
    escaped = escape("".join(map(chr, range(0x20, 0x3000))).replace("\N{NO-BREAK SPACE}", ""))
    assert not re.search(r"(?<!\\)[#$%&_^~]", escaped)
    assert len(re.findall(r"(?<!\\)\{", escaped)) == len(re.findall(r"(?<!\\)\}", escaped))


def test_files_are_named_as_the_journal_asks():
    assert file_name("plos", 1, "tiff") == "Fig1.tif"
    assert file_name("elsevier", 12, "pdf") == "Figure_12.pdf"


@pytest.mark.parametrize(
    ("given", "width", "size"),
    [
        (
            {"journal": "plos", "column": "double", "heightMm": 220},
            190.5,
            {"column": "double", "heightMm": 170},
        ),
        ({"journal": "plos"}, 66.8, {}),
        ({"dimensions": {"width": 2200}}, 186.3, {"column": "double"}),
        ({}, 152.4, {"column": "onehalf"}),
    ],
)
def test_a_refit_changes_the_size_and_nothing_else(given, width, size):
    request = FigureRequest.parse({"caption": "Terns.", **given})
    fitted = refitted(request, "nature", width_mm=width)
    assert fitted.as_given() == {"caption": "Terns.", "journal": "nature", **size}
