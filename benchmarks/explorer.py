"""Times each of the explorer's views on a running server. See docs/explorer.md."""

import json
import os
import shutil
from statistics import median
from urllib.parse import urlencode

import click
from playwright.sync_api import Browser, Page, sync_playwright

from graphsvc.domain.table import Table

SAMPLES = """query($n: Int!) { users(first: $n) { edges { node { id } } }
  topics(first: $n) { edges { node { id } } } brands(first: $n) { edges { node { id } } } }"""
VIEWS = {  # the address, and the kind of id that each of its parameters takes
    "Graph of topics": ("graph?show=topics", {}),
    "Graph of users": ("graph?show=users", {}),
    "Graph of users and topics": ("graph?show=interests", {}),
    "Graph around a topic": ("graph?show=interests&", {"topic": "topics"}),
    "Graph around a user": ("graph?show=users&", {"user": "users"}),
    "Graph of two users": ("graph?", {"user": "users", "other": "users"}),
    "Users": ("user", {}),
    "A user": ("user?", {"id": "users"}),
    "Newcomer": ("newcomer", {}),
    "Brands": ("brand", {}),
    "A brand": ("brand?", {"id": "brands"}),
    "Model": ("model", {}),
}
# Milliseconds from the start of navigation to the frame after the last part stopped loading.
STOPWATCH = """window.drawn = new Promise((done) => new MutationObserver(() => {
  if (document.querySelector("main:not(:has([aria-busy])) > :not(noscript)"))
    requestAnimationFrame(() => setTimeout(() => done(performance.now())));
}).observe(document, { subtree: true, childList: true, attributeFilter: ["aria-busy"] }))"""


def sample_ids(page: Page, url: str, key: str, count: int) -> dict[str, list[str]]:
    body = {"query": SAMPLES, "variables": {"n": count}}
    answer = page.request.post(f"{url}/graphql", data=body, headers={"Authorization": f"Bearer {key}"} if key else {})
    found = answer.json()
    if "errors" in found:
        raise click.ClickException(found["errors"][0]["message"])
    ids = {kind: [edge["node"]["id"] for edge in listed["edges"]] for kind, listed in found["data"].items()}
    if lacking := [kind for kind in ids if not ids[kind]]:
        raise click.ClickException(f"The server has no {' or '.join(lacking)} to draw.")
    return ids


def seconds_to_draw(page: Page, address: str) -> float:
    page.goto("about:blank")  # or else only the fragment would change
    page.goto(address, wait_until="commit")
    seconds = page.evaluate("window.drawn") / 1000
    if failures := page.get_by_role("alert").all_inner_texts():
        raise click.ClickException(f"{address} failed: {failures[0]}")
    return seconds


def measure(browser: Browser, url: str, key: str, runs: int) -> list[list[str]]:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(STOPWATCH)
    if key:
        page.add_init_script(f"if (location.host) sessionStorage.setItem('graphsvc.key', {json.dumps(key)})")
    ids = sample_ids(page, url, key, runs + 2)
    rows = []
    for name, (route, kinds) in VIEWS.items():
        times = []
        for run in range(runs + 1):
            params = {param: ids[kind][(run + at) % len(ids[kind])] for at, (param, kind) in enumerate(kinds.items())}
            times.append(seconds_to_draw(page, f"{url}/#/{route}{urlencode(params)}"))
        rows.append([name, *(f"{seconds:.2f}" for seconds in (times[0], median(times[1:]), max(times[1:])))])
    return rows


@click.command(context_settings={"show_default": True})
@click.argument("url")
@click.option("--runs", type=click.IntRange(1, 50), default=5, help="Visits to each view after the first.")
def main(url: str, runs: int) -> None:
    """Print how long the explorer at URL takes to draw each view. It only reads, with GRAPHSVC_API_KEY if set."""
    if not (program := shutil.which("chromium")):
        raise click.ClickException("This needs `chromium` on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        rows = measure(browser, url.rstrip("/"), os.environ.get("GRAPHSVC_API_KEY", ""), runs)
    note = "From the start of a page load until every part is drawn. Each visit takes another user, topic or brand."
    click.echo(
        Table("Seconds to draw", ["View", "First visit", "Median after", "Slowest after"], rows, note).markdown()
    )


if __name__ == "__main__":
    main()
