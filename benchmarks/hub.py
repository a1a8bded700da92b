"""Times the page in Chromium on an entity with 10,000 facts, each from its own document.

python -m benchmarks.hub [--facts 10000]
"""

import argparse
import json
import shutil
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import Service
from tests.graphs import evidence, put
from triplemill.graph.opening import open_store
from triplemill.schemas.batches import batches
from triplemill.schemas.settings import Settings


def fill(folder, count):
    facts = (
        ((f"Town {n}", "Place"), "COUNTRY", ("Norland", "Place"), n / count) for n in range(count)
    )
    with closing(open_store(Settings(data=folder))) as store:
        for batch in batches((evidence(str(n), fact) for n, fact in enumerate(facts)), 250):
            put(store, *batch)


def timings(page):
    def seconds(button, selector, count):
        started = time.perf_counter()
        page.locator(button).first.click()
        expect(page.locator(selector)).to_have_count(count, timeout=60_000)
        return round(time.perf_counter() - started, 2)

    page.get_by_role("searchbox").fill("Norland")
    return {
        "search": seconds("#search button", "#results li", 1),
        "open": seconds("#results button", "#facts li", 25),
        "more_facts": seconds("#more-facts", "#facts li", 50),
        "evidence": seconds("#facts button", "#evidence mark", 1),
        "expand_a_neighbour": seconds("#facts button:nth-child(2)", "#facts li", 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facts", type=int, default=10_000)
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        fill(Path(name, "data"), parser.parse_args().facts)
        with Service(Path(name), {"TRIPLEMILL_DATA": str(Path(name, "data"))}) as service:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            for visit in ("first", "second"):
                page.goto(service.url)
                print(json.dumps({visit: timings(page)}))


if __name__ == "__main__":
    main()
