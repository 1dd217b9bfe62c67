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


def test_a_link_by_id_opens_its_row_in_a_page_that_is_loaded_and_filtered(show, sample):
    page = show(sample["html"])
    page.get_by_label("Search").fill("revoke")
    page.evaluate("location.hash = 'PWD-4'")
    page.wait_for_selector("[id='PWD-4'][open]")
    assert page.locator(".row[open] > summary > code").all_inner_texts() == ["PWD-4~1"]
    assert page.locator(".row .place a").count() == page.locator(".row").count()


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("covered", ["PWD-1~1", "PWD-4~1", "SES-4~1"]),
        ("12", ["PWD-1~1"]),
        ("7", []),
        ('"reject it" previous', ["PWD-4~1"]),
        ('"it reject"', []),
    ],
)
def test_a_search_finds_what_the_project_wrote(show, sample, query, found):
    page = show(sample["html"])
    page.get_by_label("Search").fill(query)
    assert shown(page) == found


def test_the_counts_follow_the_filter_and_the_totals_are_explained(show, sample):
    page = show(sample["html"])
    assert (
        "The list below has 8, of which these are not due: 1 non-testable."
        in page.locator(".total").inner_text()
    )
    page.get_by_label("Search").fill("revoke")
    assert page.locator("h2:visible").all_inner_texts()[-1] == "Requirements 1 of 8"
    page.get_by_role("button", name="Clear").click()
    assert page.locator("h2:visible").all_inner_texts()[-1] == "Requirements 8"


def many(project, count, per_file=20):
    items = spec(count).splitlines(keepends=True)
    files = {
        f"specs/{start:05}.md": "".join(items[start : start + per_file])
        for start in range(0, count, per_file)
    }
    ran = [case(f"a [verifies REQ-{number}~1]") for number in range(1, count + 1)]
    project.write(files | {"r.xml": junit(*ran, case("untagged"))})
    return reports(project, "--specs", "specs", "--results", "r.xml")["html"]


def test_the_sticky_bar_hides_neither_the_focused_row_nor_a_line_of_a_green_report(show, project):
    page = show(many(project, 200), viewport={"width": 900, "height": 500})

    def lies_below_the_bar(selector):
        bar = page.locator(".filters").bounding_box()
        return page.locator(selector).bounding_box()["y"] >= bar["y"] + bar["height"]

    assert lies_below_the_bar(".folded")
    page.locator("[id='REQ-40'] > summary").focus()
    for _ in range(25):
        page.keyboard.press("Shift+Tab")
        assert lies_below_the_bar(":focus")


def test_the_rows_of_small_files_are_laid_out_only_near_the_screen(show, project):
    page = show(many(project, 2000))
    is_laid_out = "row => row.checkVisibility({contentVisibilityAuto: true})"
    assert not page.locator("[id='REQ-1500']").evaluate(is_laid_out)


def test_a_phone_has_a_jump_to_the_list_and_whole_statements(show, sample):
    page = show(sample["html"], viewport={"width": 360, "height": 700})
    assert page.get_by_role("button", name="Clear").is_visible()
    page.get_by_role("link", name="To the requirements").click()
    statement = page.locator("[id='PWD-1'] > summary > span:not(.badge)")
    assert 0 < statement.bounding_box()["y"] < 700
    assert statement.evaluate("span => span.scrollWidth <= span.clientWidth")


def test_a_print_names_the_project_and_keeps_sub_items_and_code_apart(show, project):
    project.write(
        {
            "a.md": "- REQ-1: It SHALL call `save`.\n  - first item\n  - second item\n",
            "r.xml": junit(case("a")),
        }
    )
    show(reports(project, "--specs", "a.md", "--results", "r.xml")["html"]).pdf(
        path=project.root / "report.pdf"
    )
    printed = project.call("pdftotext", "report.pdf", "-").out
    assert "project · shallnot" in printed
    assert "first item\nsecond item" in printed.replace("\n\n", "\n")
    assert "`" not in printed


def test_ten_thousand_requirements_can_be_searched(show, project):
    project.write({"a.md": spec(10_000), "r.xml": junit(case("a"))})
    page = show(reports(project, "--specs", "a.md", "--results", "r.xml")["html"])
    page.get_by_label("Search").fill("req-9876~")
    assert shown(page) == ["REQ-9876~1"]
