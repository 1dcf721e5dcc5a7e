"""Charts as a hurried script draws them, and their faults as matplotlib's own pixels show them."""

import io
import random
from itertools import combinations

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

WORDS = (
    "Oak Birch Willow Hornbeam Juniper Larch Upland Meadow Northern Estuary Yield Spring "
    "Quarterly Average Department Engineering"
)
DPI, MARGIN = 100, 300
FORMATS = {
    "outlined svg": ("svg", {"svg.fonttype": "path"}),
    "svg": ("svg", {"svg.fonttype": "none"}),
    "type 3 pdf": ("pdf", {"pdf.fonttype": 3}),
    "pdf": ("pdf", {"pdf.fonttype": 42}),
}


def chart(seed):
    rng = random.Random(seed)

    def phrase(most):
        return " ".join(rng.sample(WORDS.split(), rng.randint(1, most)))

    figure = Figure(rng.choice([(6.4, 4.8), (8, 6), (10, 6), (5, 4)]), DPI)
    axes = figure.subplots()
    count = rng.choice([3, 4, 5, 6, 8, 12, 25])
    places, values = range(count), [rng.uniform(1, 10) ** 2 for _ in range(count)]
    length = rng.choice([1, 1, 2, 3])
    names = [phrase(length) for _ in places]
    kind = rng.choice(["bar", "bar", "barh", "pie", "dates", "scatter", "log"])
    if kind == "pie":
        axes.pie(values, labels=names, autopct="%1.1f%%", startangle=rng.choice([0, 90, 140]))
    elif kind == "barh":
        axes.barh(places, values, tick_label=names)
    elif kind == "bar":
        axes.bar(places, values, tick_label=names, label=phrase(2))
    elif kind == "dates":
        axes.plot(np.datetime64("2021-03-01") + np.arange(count) * rng.choice([1, 9, 40]), values)
    elif kind == "log":
        axes.loglog(np.logspace(-3, 2, count), values, label=rf"{phrase(1)} $\alpha_i^2$")
    else:
        axes.scatter(places, values)
        for name, x, y in zip(names, places, values, strict=True):
            axes.annotate(name, (x, y))
    if kind != "pie":
        axes.set(xlabel=phrase(2), ylabel=phrase(3))
        axes.tick_params("x", rotation=rng.choice([0, 0, 0, 30, 45, 90]))
    if kind in {"bar", "log"} and rng.random() < 0.4:
        axes.legend(loc="upper left", bbox_to_anchor=rng.choice([(0, 1), (1.03, 1)]))
    axes.set_title(phrase(rng.choice([4, 4, 12])) + rng.choice(["", "", f"\n{phrase(3)}"]))
    if rng.random() < 0.5:
        figure.tight_layout()
    return figure


def saved(figure, name):
    file_format, settings = FORMATS[name]
    target = io.BytesIO()
    with rc_context(settings):
        figure.savefig(target, format=file_format)
    return target.getvalue()


def faults_in_pixels(figure):
    """True or False for each check, or None where it is a matter of a pixel or two."""
    width, height = (round(side) for side in figure.bbox.size)
    inks = _inks(figure, width, height)
    beyond = max(np.maximum(-ink, ink - (width, height)).max() for ink in inks)
    shared, is_near = 0, False
    for one, other in combinations(inks, 2):
        if (one.min(0) > other.max(0) + 4).any() or (other.min(0) > one.max(0) + 4).any():
            continue
        distances = np.abs(one[:, None] - other).max(2)
        shared, is_near = max(shared, (distances == 0).sum()), is_near or distances.min() <= 4
    return {
        "clipping": True if beyond > 5 else None if beyond > 0 else False,
        "text_collision": True if shared > 25 else None if is_near else False,
    }


def _inks(figure, width, height):
    """The pixels of each line of text, drawn alone on a sheet that is larger than the page."""
    inks, sheet = [], RendererAgg(width + 2 * MARGIN, height + 2 * MARGIN, DPI)

    class Recorder(RendererAgg):
        def draw_text(self, pen, x, y, *rest, **options):
            sheet.clear()
            sheet.draw_text(pen, x + MARGIN, y + MARGIN, *rest, **options)
            inks.append(
                np.argwhere(np.asarray(sheet.buffer_rgba())[:, :, 3] > 90)[:, ::-1] - MARGIN
            )

    figure.draw(Recorder(width, height, DPI))
    return [ink for ink in inks if len(ink)]
