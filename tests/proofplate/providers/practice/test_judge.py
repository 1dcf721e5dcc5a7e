from io import BytesIO

import pytest
from PIL import Image, ImageDraw

from proofplate.providers.catalogue import SERVICES, Connection, connect
from proofplate.providers.pictures import Picture
from proofplate.providers.practice.canvas import INKS, render
from proofplate.providers.practice.scene import Figure, Scene
from proofplate.providers.protocols import Questions
from tests.proofplate.providers.fake import plain_picture
from tests.proofplate.providers.loopback import failure_of

CIRCLES = [Figure("circle", "red", x, 0.25, 0.08) for x in (0.1, 0.25, 0.4)]
PICTURE = render(
    Scene("cream", (*CIRCLES, Figure("square", "blue", 0.8, 0.7, 0.15))), (600, 400), []
)
JUDGE = connect(Connection(SERVICES["practice"], "practice-judge"))


def ask(question, picture=PICTURE):
    return JUDGE.ask(Questions(picture, (question,))).answers[0]


def redrawn(change, file_format="PNG"):
    image, content = Image.open(BytesIO(PICTURE.content)), BytesIO()
    change(ImageDraw.Draw(image))
    image.save(content, file_format, quality=92, subsampling=0)
    return Picture.read(content.getvalue())


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Is there a circle?", "Is there a triangle?"),
        ("Are there exactly three red circles?", "Are there two red circles?"),
        ("Are there at least two circles?", "Are there more than 3 circles?"),
        ("Are the circles red?", "Is the square red?"),
        ("Is the square large?", "Are the circles small?"),
        ("Are the circles to the left of the square?", "Is the square left of the circles?"),
        ("Is the blue square below the circles?", "Is the blue square above the circles?"),
        ("Are the circles at the top?", "Is the square in the centre?"),
        ("Is the image free of stars or hearts?", "Are there no stars or squares?"),
        ("Does it show a square?", "Does it have defects, such as distorted or malformed parts?"),
        ("Does the picture show anything red?", "Does the picture show anything green?"),
        ("Is the background cream?", "Is the background black?"),
        ("Is it on a cream background?", "Does the light suggest night?"),
        ("Is the picture free of visible defects?", "Are there any artifacts?"),
    ],
)
def test_it_tells_true_from_false(true, false):
    assert ask(true).probability > 0.9
    assert ask(false).probability < 0.1


@pytest.mark.parametrize(
    "question",
    [
        "Is there a dragon?",
        "Is the square bigger than the circles?",
        "Are the circles shiny?",
        "Is the square not blue?",
        "Are the circles above it?",
        "Is the square red or blue?",
        "Are all the circles blue, or is the background?",
        "Is the square blue on the inside?",
        "Is the square a circle?",
        "Are there more circles?",
        "Is there any green in the square?",
        "Are the dragon's wings distorted?",
        "Red or blue background?",
    ],
)
def test_it_says_so_when_it_cannot_follow_a_question(question):
    answer = ask(question)
    assert (answer.probability, answer.yes) == (0.5, False)
    assert "cannot tell" in answer.reason


def test_it_goes_by_the_pixels_alone():
    changed = redrawn(lambda pen: pen.ellipse((60, 220, 130, 290), INKS["red"]))
    assert ask("Are there three circles?", changed).reason == "It shows four red circles."
    assert ask("Are there three red circles?", redrawn(lambda pen: None, "JPEG")).yes


def test_it_notices_a_malformed_shape():
    smeared = redrawn(lambda pen: pen.line((480, 260, 200, 330), INKS["blue"], 12))
    assert not ask("Is it free of defects?", smeared).yes


def test_it_refuses_other_pictures():
    assert "only its own" in failure_of(ask, "Is there a circle?", plain_picture("olive")).message
