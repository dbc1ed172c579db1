from dataclasses import replace

import pytest

from harness.report.style import paper_style
from harness.thesis.catalogue import PARTS
from tests.thesis.made_up import made_up, unchanged

# The trees are built again from a real run's seeds, and the karate figure is drawn by a whole command's test.
PICTURES = [
    (part, name)
    for part in PARTS.values()
    for name in part.pictures
    if name not in ("jerarca-trees", "lecture-karate")
]


def drawn(part, name, behaviour=unchanged, quick=False):
    with paper_style():
        return part.pictures[name](replace(made_up(part.needs, behaviour), quick=quick))


@pytest.mark.parametrize(("part", "name"), PICTURES, ids=[name for _, name in PICTURES])
def test_every_panel_is_filled_and_a_quick_figure_says_so(part, name):
    figure = drawn(part, name, quick=True)
    assert all(panel.has_data() for panel in figure.axes)
    assert any(text.get_text().startswith("Quick run") for text in figure.texts)


def test_curves_are_the_means_of_the_results():
    def behaviour(row):
        by_surprise = 1 - row.get("mu", 0) / 2 - row["replicate"] / 10
        return {"nmi": by_surprise / 2 if row["algorithm"] == "max_modularity" else by_surprise}

    figure = drawn(PARTS["3.1"], "figure-3.1", behaviour)
    mu, nmi = figure.axes[0].lines[0].get_data()
    assert nmi == pytest.approx(0.95 - mu / 2)
    assert figure.axes[1].lines[0].get_ydata() == pytest.approx(0.5)
    assert not any("Quick" in text.get_text() for text in figure.texts)
