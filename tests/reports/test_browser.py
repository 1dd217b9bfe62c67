"""The HTML report in real Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.reports.samples import reports
from tests.support.junit import case, junit
from tests.support.runners import spec
from tests.support.tools import installed


@pytest.fixture(scope="module")
def browser():
    installed("browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. It must make no request, and raise no error."""
    requests, errors = [], []

    def show(html, **options):
        (path := tmp_path / "report.html").write_text(html, "utf-8")
        page = browser.new_page(**options)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        return page

    yield show
    assert [url for url in requests if not url.endswith("/report.html")] == []
    assert errors == []


def shown(page):
    return page.locator(".row:visible > summary > code").all_inner_texts()


@pytest.mark.verifies("REPORT-4~1")
def test_search_and_filters_work_from_the_keyboard(show, sample):
    page = show(sample["html"])
    page.keyboard.press("/")
    page.keyboard.type("revoke")
    assert shown(page) == ["SES-2~1"]
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert shown(page) == ["PWD-1~1", "PWD-4~1", "SES-4~1"]
    page.keyboard.press("Escape")
    page.get_by_label("Category").select_option("failed_requirement")
    page.locator(".row:visible > summary").press("Enter")
    assert "boom" in page.locator(".row:visible").inner_text()


def test_a_change_shows_before_and_after_in_either_scheme_and_on_a_phone(show, weakened):
    backgrounds = set()
    for scheme in ("light", "dark"):
        page = show(weakened["html"], color_scheme=scheme, viewport={"width": 360, "height": 700})
        assert "12" in page.locator("del:visible").all_inner_texts()
        assert page.locator("ins:visible").inner_text() == "8"
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_a_print_holds_what_is_folded(show, sample, project):
    show(sample["html"]).pdf(path=project.root / "report.pdf")
    assert "judged in the design review" in project.call("pdftotext", "report.pdf", "-").out


@pytest.mark.verifies("REPORT-1~1")
def test_hostile_text_runs_no_script(show, hostile):
    assert show(hostile["html"]).title() == "shallnot: FAIL"


def test_ten_thousand_requirements_can_be_searched(show, project):
    project.write({"a.md": spec(10_000), "r.xml": junit(case("a"))})
    page = show(reports(project, "--specs", "a.md", "--results", "r.xml")["html"])
    page.get_by_label("Search").fill("req-9876~")
    assert shown(page) == ["REQ-9876~1"]
