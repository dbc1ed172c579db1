"""The built manual works from disk, with no connection."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

pytestmark = pytest.mark.slow

SIZE = {"width": 1200, "height": 800}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    result = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def window(chromium):
    return chromium.new_page(offline=True, viewport=SIZE)


@pytest.fixture
def tab(window):
    """Offline, so a request for anything but a file that exists fails the test, as a script's error does."""
    problems = []
    listeners = {
        "requestfailed": lambda request: problems.append((request.url, request.failure)),
        "pageerror": lambda error: problems.append((window.url, error.message)),
    }
    for event, listener in listeners.items():
        window.on(event, listener)
    yield window
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    # Leaving a page abandons whatever it was still loading.
    assert [problem for problem in problems if problem[1] != "net::ERR_ABORTED"] == []


def test_the_catalogue_is_written_from_the_code(site):
    assert "Ronhovde" in (site / "catalogue.html").read_text("utf-8")


def test_on_each_page_links_open_files_and_tables_fit(site, tab, tmp_path):
    pages = [page for page in site.glob("*.html") if page.name != "404.html"]
    # As frames of one page, most are laid out but never painted, which halves the time.
    frame = '<iframe src="{}" width="{width}" height="{height}"></iframe>'
    (tmp_path / "all.html").write_text("".join(frame.format(page.as_uri(), **SIZE) for page in pages))
    tab.goto((tmp_path / "all.html").as_uri())
    assert len(tab.main_frame.child_frames) == len(pages) > 20
    for page in tab.main_frame.child_frames:
        links = map(urlsplit, page.evaluate("[...document.links].map(link => link.href)"))
        targets = {Path(url2pathname(link.path)) for link in links if link.scheme == "file"}
        assert [target for target in targets if not target.is_file()] == [], page.url
        too_wide = """[...document.querySelectorAll('table')]
            .filter(table => table.scrollWidth > table.parentNode.clientWidth + 2)
            .map(table => table.rows[0].innerText)"""
        assert page.evaluate(too_wide) == [], page.url


def test_code_is_highlighted(site, tab):
    tab.goto((site / "index.html").as_uri())
    colours = "[...document.querySelectorAll('pre span')].map(span => getComputedStyle(span).color)"
    assert len(set(tab.evaluate(colours))) > 3


def test_search_leads_to_the_section(site, tab):
    tab.goto((site / "config.html").as_uri())
    tab.fill("#rtd-search-form input", "Triangle test")
    tab.keyboard.press("Enter")
    tab.click("#mkdocs-search-results a")
    tab.wait_for_url("**/closed-benchmarks.html#the-triangle-test")
    tab.go_back()
    tab.fill("#mkdocs-search-query", "--largest-component")
    assert "Files and objects: Options" in tab.inner_text("#mkdocs-search-results")
    tab.fill("#mkdocs-search-query", "<b>nowhere")
    assert tab.inner_text("#mkdocs-search-results") == "No results found"
