"""The page in Chromium, against a real service."""

import re
import shutil
from contextlib import closing

import pytest
from conftest import missing
from files import SCAN, pdf
from graphs import evidence, put
from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import Service
from triplemill.graph.opening import open_store
from triplemill.schemas.settings import Settings

KEY = "a-key-of-sixteen-letters"
MARKUP = "<img src=x onerror=alert(1)>"
HUB_FACTS = 120
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or missing("The page's tests need chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield page
        assert [each for each in faults if not str(each).startswith("data:")] == []


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def filled(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    settings, environment = (
        Settings(data=folder / "data"),
        {"TRIPLEMILL_DATA": str(folder / "data")},
    )
    if request.param == "neo4j":
        (neo4j := request.getfixturevalue("neo4j_server")).empty()
        settings, environment = neo4j.settings, neo4j.environment
    hub, who = ("Norland", "Place"), (MARKUP, "Person")
    towns = [((f"Town {n}", "Place"), "COUNTRY", hub, 0.5 + n / 300) for n in range(HUB_FACTS)]
    with closing(open_store(settings)) as store:
        put(store, evidence("towns", *towns))
        put(
            store,
            evidence(
                f"../{MARKUP}",
                (("😀 =Acme", "Organization"), "FOUNDED_BY", who, 0.6),
                (who, "PLACE_OF_BIRTH", ("Town 7", "Place"), 0.9),
                url="javascript:alert(1)",
            ),
        )
        ends = {"trigger": ("Aby", "Place"), "source": ("Aby", "Place"), "goal": ("Bro", "Place")}
        trips = [(ends["source"], "SISTER_CITY", ends["goal"], 0.9)]
        put(store, evidence("trip", *trips, towns={"Aby": 50, "Bro": 52}, moves=[ends]))
    with Service(folder, environment) as service:
        yield service


def test_an_entity_is_found_expanded_and_read_by_keyboard_with_markup_as_text(page, filled):
    page.goto(filled.url)
    drawing, facts = page.locator("#drawing"), page.locator("#facts li")
    page.keyboard.type("/nobody")
    expect(page.locator("#search-note")).to_contain_text("No entity has “nobody”")
    page.get_by_role("searchbox").fill("onerror")
    page.keyboard.press("Enter")
    expect(page.locator("#results button")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#entity-name")).to_have_text(MARKUP)
    expect(drawing).to_have_attribute("aria-label", "3 nodes and 2 edges")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#evidence mark")).to_have_text(f"{MARKUP} Town 7")
    assert page.locator("main img, #evidence a").count() == 0
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(drawing).to_have_attribute("aria-label", "4 nodes and 3 edges")
    page.get_by_label("Confidence from").fill("0.8")
    expect(drawing).to_have_attribute("aria-label", "2 nodes and 1 edge")
    expect(facts).to_have_count(1)


def test_a_hub_comes_a_page_at_a_time_and_its_node_can_be_clicked(page, filled):
    page.goto(filled.url)
    page.get_by_role("searchbox").fill("norland")
    page.locator("#results button").click()
    expect(page.locator("#facts li").first).to_contain_text(f"Town {HUB_FACTS - 1}")
    page.get_by_role("button", name="More facts").click()
    expect(page.locator("#drawing")).to_have_attribute("aria-label", "51 nodes and 50 edges")
    page.get_by_label("Confidence from").fill("1")
    expect(page.locator("#entity-note")).to_contain_text("no facts this sure")
    page.set_viewport_size({"width": 1300, "height": 700})  # The lone node is then in the middle.

    def is_chosen_by_a_click():
        page.locator("#drawing").click()
        return page.evaluate("document.activeElement.id") == "entity-name"

    assert any(is_chosen_by_a_click() or page.wait_for_timeout(200) for _ in range(20))


def test_the_map_draws_places_and_movements_that_can_be_clicked(page, filled):
    page.goto(f"{filled.url}/#map")
    canvas, detail = page.locator("#map-drawing"), page.locator("#map-detail")
    expect(canvas).to_have_attribute("aria-label", "2 places and 1 movement")
    canvas.click()  # The line between the two passes through the middle.
    expect(detail).to_contain_text("Aby → Bro")
    expect(detail.locator("blockquote")).to_have_text("Aby Bro")
    page.get_by_label("Filter the map").fill("bro")
    expect(canvas).to_have_attribute("aria-label", "1 place and 1 movement")
    page.get_by_role("button", name="Bro", exact=True).click()
    page.get_by_role("button", name="Show its facts").click()
    expect(page.locator("#entity-name")).to_have_text("Bro")


def test_cypher_gives_a_table_a_drawing_an_error_and_downloads(page, filled):
    page.goto(f"{filled.url}/#cypher")
    editor, run = page.get_by_label("Cypher query"), page.get_by_role("button", name="Run")
    for example in range(page.locator("#examples option").count()):
        page.get_by_label("Examples").select_option(index=example)
        run.click()
        expect(page.locator("#query-note")).to_have_text(re.compile(r"\d+ rows?\."))
    editor.fill("MATCH path = (:Organization)-->()-->(:Place) RETURN path")
    editor.press("Control+Enter")
    expect(page.locator("#query-drawing")).to_have_attribute("aria-label", "3 nodes and 2 edges")
    editor.fill("MATCH (e:Person) RETURN e.name AS name, '=1+1' AS sum")
    run.click()
    expect(page.get_by_role("cell")).to_have_text([MARKUP, "=1+1"])

    def downloaded(button):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        return download.value.path().read_text("utf-8-sig")

    assert downloaded("Download CSV").splitlines() == ["name,sum", f"{MARKUP},'=1+1"]
    assert "wdt:P19" in downloaded("Download RDF")
    editor.fill("MATCH (e) DELETE e")
    run.click()
    expect(page.get_by_role("alert")).to_contain_text("cannot write")


def test_files_fill_an_empty_graph_behind_a_key_and_failures_can_be_retried(
    page, tmp_path, extractor
):
    with Service(tmp_path / "api", {"TRIPLEMILL_API_KEY": KEY}) as service:
        page.goto(service.url)
        page.get_by_label("API key", exact=True).fill(KEY)
        page.keyboard.press("Enter")
        files = {
            "life.pdf": pdf(["It rained."], ["Nora Lindqvist was born in Uppsala."]),
            "scan.pdf": pdf(SCAN),
            "french.txt": "Marie Curie est née à Varsovie.".encode(),
        }
        expect(page.locator("#drop")).to_be_visible()
        page.locator("#files").set_input_files(
            [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
        )
        latest = page.locator("#uploads > li").first
        expect(latest).to_contain_text("Finished: 1 done, 2 failed")
        expect(latest).to_contain_text("Run OCR")
        expect(page.locator("#failed")).to_contain_text("another language (fr)")
        page.get_by_role("button", name="Retry all").click()
        expect(latest).to_contain_text("Finished: 0 done, 1 failed")
        for choice, count in (("Replace", "2 documents"), ("Keep both", "3 documents")):
            page.evaluate(DROP, ["french.txt", f"{choice}. Marie Curie was born in Warsaw."])
            page.get_by_role("button", name=choice).click()
            expect(page.locator("#counts")).to_contain_text(count)
        expect(page.locator("#failed-note")).to_contain_text("No document")
        page.get_by_role("link", name="Explore").click()
        page.get_by_role("searchbox").fill("Uppsala")
        page.locator("#results button").click()
        page.locator("#facts button").first.click()
        expect(page.locator("#evidence h3")).to_contain_text("life.pdf, page 2")
    page.get_by_role("searchbox").fill("gone")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
