import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.promises.corpus import FILES, LATER_FILES
from tests.services import free_port, is_listening, running, wait_until
from tests.support import Sandbox
from wikismith.stages.site.markup import to_html

MARKUP = (
    '🙂 Orla Freight logs <img src=x onerror="document.title=1"> and </script><b>bold</b> in Port Averly.'
)
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("site")).add(FILES | LATER_FILES | {"odd #1.txt": MARKUP})
    sandbox.build(exports=["wiki_site"])
    port = free_port()
    with running(sandbox.command("view", "--port", port)):
        wait_until(lambda: is_listening(port))
        sandbox.url = f"http://127.0.0.1:{port}"
        yield sandbox


def test_a_reader_follows_searches_checks_a_citation_and_travels_in_time(site, browser):
    page = browser.new_page()
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(site.url)
    page.get_by_role("link", name="Orla Freight", exact=True).first.click()
    expect(page.locator("h1")).to_have_text("Orla Freight")
    expect(page.locator(".callout.warning")).to_contain_text("2001")

    page.locator("[data-footnote-ref]").first.hover()
    expect(page.locator("#quote mark")).to_contain_text("Orla Freight is a shipping company")
    expect(page.locator("#quote blockquote")).to_contain_text("was founded in 1998")
    page.locator("[data-footnote-ref]").first.click()
    expect(page.locator(":is(li, p):has(> :target)")).to_contain_text("shipping company")
    page.locator(":target").click()
    expect(page.locator("#source-text mark")).to_contain_text("shipping company")

    page.keyboard.press("/")
    page.keyboard.type("how many invoices are sent?")
    expect(page.locator("#results")).to_contain_text("4,000 invoices")
    page.get_by_role("searchbox").fill("billing")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Billing")

    mysql, postgres = (page.locator(f"#graph [data-name={name}]") for name in ("MySQL", "PostgreSQL"))
    expect(mysql).to_have_class("absent")
    page.get_by_role("slider").press("Home")
    expect(mysql).to_have_class("fact")
    expect(postgres).to_have_class("absent")
    page.locator("#graph a[href] circle").last.click()
    expect(page.locator("h1")).not_to_have_text("Billing")

    page.get_by_role("link", name="Health").click()
    expect(page.locator("h2:visible")).to_have_text(["Lint", "Coverage", "Spend"])
    assert errors == []
    assert all(url.startswith(site.url) for url in requests)


def test_from_a_folder_on_a_phone_in_the_dark_markup_is_text(site, browser):
    page = browser.new_page(viewport={"width": 375, "height": 700}, has_touch=True, color_scheme="dark")
    page.goto((site.root / "exports/site/pages/Port Averly.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert (
        max(map(int, re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))))
        < 60
    )
    page.locator("[data-footnote-ref]").first.tap()
    expect(page.locator("#quote mark")).to_contain_text("Port Averly")

    page.get_by_role("searchbox").fill("odd")
    page.locator("#results a").first.click()
    expect(page.locator("article")).to_contain_text("</script><b>bold</b>")
    page.locator("a.claim").first.click()
    expect(page.locator("#source-text mark")).to_have_text(MARKUP)
    assert page.locator("article :is(img, b)").count() == 0


def test_only_its_own_host_and_folder_are_served(site):
    assert httpx.get(site.url, headers={"Host": "other.example"}).status_code == 400
    assert httpx.get(f"{site.url}/..%2f..%2fraw/public/ports.txt").status_code == 404


def test_only_changed_pages_are_written_and_removed_ones_go(sandbox):
    sandbox.add(FILES | {"bees.md": "# Bees\n\nA colony holds 50,000 workers.\n"}).build(
        exports=["wiki_site"]
    )
    site = sandbox.root / "exports" / "site"
    written = (site / "sources/bees.html").stat().st_mtime_ns
    sandbox.remove("public/ports.txt").build(exports=["wiki_site"])
    assert (site / "sources/bees.html").stat().st_mtime_ns == written
    assert not any(b"90 crowns" in file.read_bytes() for file in site.rglob("*.*"))


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("[[pages/C (x)|C*]]", '<a href="../pages/C%20%28x%29.html">C*</a>'),
        ("`[[a|b]]` \\[\\[c\\]\\]", "<code>[[a|b]]</code> [[c]]"),
        ("```\n[[a]] ^c-1\n```", "<code>[[a]] ^c-1\n</code>"),
        ("[x](javascript:alert(1))", '<a href="">x</a>'),
        ("> [!note]- Title\n> > quoted", '<summary class="callout-title">Title</summary>\n<blockquote>'),
    ],
)
def test_obsidian_markup(markdown, html):
    assert html in to_html(markdown, "../")


def test_a_pages_graph_starts_with_its_closest_neighbours(sandbox):
    ports = "Gull Point is a harbour. " + " ".join(
        f"Gull Point ships {goods} to {port}."
        for port, cargo in {"Zeal Quay": "oats,coal,salt,wool,tin", "Abbot Quay": "fish"}.items()
        for goods in cargo.split(",")
    )
    others = "Abbot Quay is a pier. Abbot Quay has a crane. Abbot Quay floods often. Zeal Quay is a dock."
    sandbox.add({"ports.txt": ports, "others.txt": others}).build(exports=["wiki_site"])
    html = (sandbox.root / "exports/site/pages/Gull Point.html").read_text()
    graph = html.partition('type="application/json">')[2]
    assert 0 < graph.index("Zeal Quay") < graph.index("Abbot Quay")
