import os
import subprocess
import sys
from pathlib import Path

import pytest

from figures.core.spelling import (
    Misspelling,
    SpellingUnavailable,
    find_misspellings,
    finder,
    lexicon,
    typos,
)

ROOT = Path(__file__).parents[4]


def words_found(*texts, allowed=()):
    return [found.word for found in find_misspellings(texts, allowed)]


@pytest.fixture
def runs(monkeypatch):
    """The text given to each run of the typos program."""
    texts = []
    run = subprocess.run

    def record(*args, **kwargs):
        texts.append(kwargs["input"])
        return run(*args, **kwargs)

    monkeypatch.setattr(subprocess, "run", record)
    return texts


@pytest.mark.parametrize(
    ("word", "correction"),
    [
        ("temprature", "temperature"),
        ("Temprature", "Temperature"),
        ("TEMPRATURE", "TEMPERATURE"),
        ("Lenght", "Length"),
        ("teh", "the"),
        ("Yaer", "Year"),
    ],
)
def test_a_listed_misspelling_is_known_and_corrected_in_its_own_case(word, correction):
    assert find_misspellings([f"Mean {word} (mm)"]) == [Misspelling(word, (correction,), True)]


@pytest.mark.parametrize(
    ("word", "correction"), [("Flippr", "Flipper"), ("Placbo", "Placebo"), ("Germnay", "Germany")]
)
def test_an_unlisted_word_one_edit_from_a_common_one_is_only_suspected(word, correction):
    assert find_misspellings([word]) == [Misspelling(word, (correction,), False)]


def test_a_plural_that_is_further_from_the_slip_is_not_offered():
    assert find_misspellings(["Distribtuion"])[0].corrections == ("Distribution",)


def test_a_likelier_word_that_the_list_overlooks_prevents_a_single_correction(monkeypatch):
    monkeypatch.setattr(finder, "listed_corrections", lambda words: {"flippr": ("floppy",)})
    assert find_misspellings(["flippr"])[0].corrections == ("floppy", "flipper")


def test_each_word_is_reported_once_in_order_of_appearance():
    found = words_found("Widht and lenght", "lenght, Flippr, Widht, Lenght")
    assert found == ["Widht", "lenght", "Flippr", "Lenght"]


@pytest.mark.parametrize("text", ["bill_lenght_mm", "half-lenght", "(lenght)", "lenght's"])
def test_a_word_is_found_beside_punctuation(text):
    assert words_found(text) == ["lenght"]


def test_allowed_words_and_phrases_are_accepted_in_any_case():
    found = words_found("Flippr lenght", "WIDHT", "Heigth", allowed=["flippr LENGHT", "Widht"])
    assert found == ["Heigth"]


@pytest.mark.parametrize(
    "text",
    [
        "ND Ser Ba OT FO nd ser THR Nam DJF Jan",
        "BRCA1 mRNA NaCl CaCO3 CFU/mL mmol gdpPercap lenght2",
        "conc temp percap rownames sched categ",
        "colour color normalised normalized haemoglobin hemoglobin",
        "Survivin transferrin formate wether imatinib",
        "Somme Parana Aalter Vanves",
        "Carex distans, C. pallens, Silene_dentale",
        "upscaled desampled",
        "température Größe температура 温度 Me\u0301dian pre\u0301sure",
        "https://example.org/lenght lenght@example.org doi:10.1000/lenght $\\mathrm{x}$",
        "doesn't wasn’t",
        "ACGT" * 500,
        "",
    ],
    ids=lambda text: text[:20],
)
def test_names_notation_and_other_scripts_are_not_errors(text):
    assert words_found(text) == []


@pytest.mark.parametrize("text", ["Mean valus", "Age valus"])
def test_a_latin_ending_after_an_english_word_is_no_species(text):
    assert words_found(text) == ["valus"]


@pytest.mark.parametrize(
    "word", ["Temperatur", "Produktion", "Anual", "transmision", "Villegas", "Storin", "receiv"]
)
def test_a_listed_word_that_may_be_foreign_a_name_or_cut_short_is_never_known(word):
    assert typos.listed_corrections([word.lower()])
    assert [found.known for found in find_misspellings([word])] == [False]


def test_the_word_lists_hide_no_common_misspelling():
    misspelled = ["recieve", "seperate", "occured", "accomodate", "definately", "wich", "heros"]
    assert [word for word in misspelled if lexicon.is_correct(word)] == []


def test_ordinary_labels_start_no_program(runs):
    labels = ["Flipper length (mm)", "Body mass (g)", "Species", "Adelie", "Chinstrap", "Gentoo"]
    assert words_found(*labels) == []
    assert runs == []


def test_many_unknown_words_start_one_program(runs):
    assert words_found("Widht", "lenght", "pembrolizumab") == ["Widht", "lenght"]
    assert len(runs) == 1


def test_the_answer_ignores_the_folder_the_path_and_any_typos_configuration(tmp_path):
    (tmp_path / "typos.toml").write_text('[default.extend-words]\nlenght = "lenght"\n')
    script = "from figures.core.spelling import *; print(find_misspellings(['lenght']))"
    environment = {**os.environ, "PATH": "", "HOME": str(tmp_path), "PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert printed.strip() == repr([Misspelling("lenght", ("length",), True)])


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "could not be run"),
        ("echo broken >&2; exit 2", "status 2: broken"),
        ("echo nonsense; exit 2", "could not be read"),
        ("while :; do :; done", "timed out"),
    ],
)
def test_a_missing_or_broken_program_is_never_taken_for_a_pass(
    script, cause, tmp_path, monkeypatch
):
    program = tmp_path / "typos"
    if script:
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    monkeypatch.setattr(typos, "_find_program", lambda: program)
    if cause == "timed out":
        monkeypatch.setattr(typos, "TIMEOUT_SECONDS", 0.05)
    with pytest.raises(SpellingUnavailable, match=cause):
        find_misspellings(["lenght"])


def test_the_benchmark_shares_no_word_with_the_vocabulary():
    benchmark = (ROOT / "benchmarks/spelling_words/correct.txt").read_text(encoding="utf-8")
    rows = [line for line in benchmark.lower().splitlines() if not line.startswith("#")]
    assert lexicon.read_word_file("vocabulary.txt").isdisjoint(" ".join(rows).split())
