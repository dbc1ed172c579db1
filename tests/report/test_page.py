"""The page, in a browser."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from harness.report.page.experiment import page
from harness.report.text.findings import findings
from tests.results import closed_table, evaluation_of, failed, networks_table, open_table

LABELS = ["<b>x</b>", "=1+1", "louvain (resolution=0.5)", "_</script>"]
INCOMPLETE = "Some runs are pending."
WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
SWEEP = "[data-chart=measures][data-of='1'] .chart"


@pytest.fixture(scope="module")
def evaluation():
    closed = closed_table(dict.fromkeys(LABELS, (10, 90, "merge")))
    limits = dict(zip(LABELS, (0.7, 0.6, 0.5, 0.4), strict=True))
    opened = open_table(limits, 8, mu=[0.3, 0.5, 0.7], nodes=[100, 1000])
    opened = failed(opened, (opened.curve == LABELS[3]) & (opened.mu == 0.7), "error", "=<i>broke</i>")
    real = networks_table({label: limit + np.arange(7) / 100 for label, limit in limits.items()})
    table = pd.concat([closed, opened, real], ignore_index=True)
    return evaluation_of(table, incomplete=INCOMPLETE, focus=LABELS[1])


@pytest.fixture(scope="module")
def browser(chromium, evaluation, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(page(evaluation, []), "utf-8")
    permissions = ["clipboard-read", "clipboard-write"]
    return chromium.new_page(offline=True, has_touch=True, permissions=permissions), path.as_uri()


@pytest.fixture
def tab(browser, request):
    """Freshly loaded. It must log nothing, and ask for nothing but itself."""
    tab, address = browser
    problems = []
    listeners = {
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(str(error)),
        "request": lambda asked: asked.url.startswith((address, "data:")) or problems.append(asked.url),
    }
    tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.emulate_media(media="null")
    tab.set_viewport_size(getattr(request, "param", WIDE))
    tab.goto(address)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def switch(tab, label):
    # Not a real click, before which the test's driver would scroll.
    tab.locator("#switches").get_by_text(label, exact=True).dispatch_event("click")


def clipped(tab):
    """What reaches past the page's edge, or has more in it than it shows."""
    return tab.evaluate(
        """[...document
        .querySelectorAll("html, .scroll, td, #switches > div, .chart > svg, svg text, button")]
        .filter((one) => one.checkVisibility())
        .filter((one) => {
          const { left, right } = one.getBoundingClientRect();
          const holds = one instanceof HTMLElement && one.scrollWidth > one.clientWidth + 1;
          const tall = one.matches("#switches > div") && one.scrollHeight > one.clientHeight + 1;
          return left < -1 || right > innerWidth + 1 || holds || tall;
        }).map((one) => one.outerHTML.slice(0, 100))"""
    )


def test_it_opens_on_a_picture_and_a_short_answer_and_labels_stay_text(tab):
    for size in (WIDE, NARROW):
        tab.set_viewport_size(size)
        for part in ("#answer .chart > svg", "#answer .headline"):
            box = tab.evaluate(
                "(part) => document.querySelector(part).getBoundingClientRect().toJSON()", part
            )
            assert 0 < box["bottom"] < size["height"]
    assert "<b>x</b> ranks first" in tab.inner_text("#answer")
    assert tab.locator("#switches button").all_text_contents()[:4] == LABELS
    assert tab.locator("main b, main i").count() == 0
    assert tab.inner_text(".caveat") == INCOMPLETE
    assert "=<i>broke</i>" in tab.inner_text("#failures")
    words = dict(zip(*(tab.locator(f"#words {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True))
    assert {"near", "foreign", "consistent", "suboptimal", "mean rank", "path error"} <= set(words)
    assert "only at conversion 0%" in words["conversion"]


def test_charts_can_be_saved_and_tables_and_bibtex_copied(tab):
    assert tab.locator(".chart").count() == tab.locator(".chart button", has_text="Save SVG").count() > 10
    saved = {}
    for kind in ("SVG", "PNG"):
        with tab.expect_download() as download:
            tab.locator(SWEEP).first.get_by_text(f"Save {kind}").click()
        saved[kind] = download.value.path()
    text = " ".join(ElementTree.parse(saved["SVG"]).getroot().itertext())
    assert all(part in text for part in (*LABELS, INCOMPLETE, "Mixing, μ", "open, nodes 100"))
    with Image.open(saved["PNG"]) as picture:
        assert (0, 0x72, 0xB2) in {colour for _, colour in picture.convert("RGB").getcolors(10**6)}

    def copied(place, name):
        tab.locator(place).get_by_text(name, exact=True).first.click()
        return tab.evaluate("navigator.clipboard.readText()")

    rows = [line.split("\t") for line in copied("#networks", "Copy").splitlines()]
    assert rows[0][-4:] == [LABELS[0], "'=1+1", *LABELS[2:]]
    assert rows[2] == ["net0", "100", "500", "4", "0.700", "0.600", "0.500", "0.400"]
    assert r"\label{tab:networks}" in copied("#networks", "Copy LaTeX")
    assert copied("#methods", "Copy BibTeX").startswith("@article{marin2012")


def test_switching_off_changes_charts_tables_and_findings_and_the_view_stays(tab):
    tab.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    assert tab.locator(SWEEP).first.locator(".series").count() == 4
    heading = tab.locator("#cost h2")
    heading.evaluate("(one) => one.scrollIntoView()")
    before = heading.bounding_box()["y"]
    switch(tab, LABELS[0])
    assert heading.bounding_box()["y"] == pytest.approx(before, abs=1)
    assert tab.locator(SWEEP).first.locator(".series").count() == 3
    for section in ("#answer", "#networks", "#benchmarks", "#cost"):
        assert LABELS[0] not in tab.inner_text(section)
    assert "by mean rank in NMI (higher is better): =1+1 (2.00)" in tab.inner_text("#answer")
    assert {
        cell.get_attribute("data-label")
        for cell in tab.locator("#networks table").first.locator(".best:visible").all()
    } == {"=1+1"}
    switch(tab, "All / none")
    assert heading.bounding_box()["y"] == pytest.approx(before, abs=1)
    assert "<b>x</b> ranks first" in tab.inner_text("#answer")
    switch(tab, "All / none")
    assert tab.locator(".series").count() == 0


def test_print_keeps_every_finding_and_each_chart_with_its_key(tab, evaluation):
    tab.set_viewport_size({"width": 718, "height": 1000})  # A4 inside its margins
    tab.emulate_media(media="print")
    text = tab.inner_text("main")
    assert [one.text for one in findings(evaluation) if one.text not in text] == []
    assert clipped(tab) == []
    assert tab.evaluate(
        """[...document.querySelectorAll(".chart:has(.series)")].every((chart) =>
          chart.querySelector(".key").checkVisibility() && getComputedStyle(chart).breakInside === "avoid")"""
    )


@pytest.mark.parametrize("tab", [NARROW], indirect=True)
def test_on_a_phone_a_tap_reads_a_value_and_nothing_is_clipped(tab):
    chart, tip = tab.locator(f"{SWEEP} > svg").first, tab.locator("#tip")
    chart.tap()
    assert "Mixing, μ: 0.5" in tip.inner_text()
    assert "<b>x</b>: 0.99" in tip.inner_text()
    box = tip.bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 390 and 0 <= box["y"] <= 800 - box["height"]
    tab.locator("h1").tap()
    assert tip.is_hidden()
    tab.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    assert clipped(tab) == []


def test_the_keyboard_reads_values(tab):
    tip = tab.locator("#tip")
    tab.keyboard.press("Tab")
    assert "<b>x</b>: mean rank 1" in tip.inner_text()
    tab.keyboard.press("ArrowDown")
    assert "=1+1: mean rank 2" in tip.inner_text()
    tab.keyboard.press("Escape")
    assert tip.is_hidden()
    assert tab.locator(".chart").count() == tab.locator(".chart > svg[tabindex='0']").count()
    tab.locator("[data-chart=paths] .chart > svg").first.press("ArrowRight")
    assert "Verdict: suboptimal" in tip.inner_text()
    tab.locator("[data-chart=measures][data-of='1'] select").select_option("CPU seconds")
    assert tab.locator(f"{SWEEP} > svg").first.get_attribute("aria-label") == "CPU seconds against Mixing, μ"
