"""Each role follows every link and sends every form, with documents in every state. No fleet runs."""

from contextlib import ExitStack
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from pipelines.domain.record import Outcome
from tests.support.browser import watched_context
from tests.support.console import ConsoleSite, as_, tokens
from workers.erasure.service import erase
from workers.state.state import ORIGINALS, sharded
from workers.storage.places import IDENTITY, PlaceMissing

ROLES = {"sender": "uploader", "clerk": "reviewer", "root": "admin"}
TOKENS = tokens(ROLES)
QUEUES = {"Board": {"folder": "board/", "groups": "board"}}
BAD_ADDRESSES = {
    "/documents?since=20266-01-01": "must be a day such as",
    "/documents?field=total%3Emuch": "Type one amount",
    "/documents?q=%25": "Signs cannot be searched for",
    "/documents?q=xylophone": "Nothing fits",
    "/documents/nonsense": "does not have the right form",
    f"/documents/{'0' * 24}": "no such document",
    "/nowhere": "no page at this address",
}
# These need a fleet, take long or end the visit, and have tests of their own.
LEFT_ALONE = ".who, [data-api*='/retrain'], [data-api$='/read'], dialog *, details *"
FORMS = f"form:not({LEFT_ALONE}):has(button:enabled:visible)"


@pytest.fixture(scope="module")
def site(tmp_path_factory, tiny):
    console = {"tokens": TOKENS, "queues": QUEUES, "spot_check": 1}
    site = ConsoleSite(
        tmp_path_factory.mktemp("states"), model=tiny, console=console, time_zone="Europe/Berlin"
    )
    site.http.headers.update(as_("root"))
    for folder in ("inbox", "sorted", "review", "rejected"):
        (site.data / folder).mkdir(parents=True)
    with site.console_alone(), site.http:
        yield site


@pytest.fixture
def tab(browser, site):
    with ExitStack() as contexts:

        def signed_in(person):
            page = contexts.enter_context(watched_context(browser, site.url)).new_page()
            page.goto("/")
            page.get_by_label("Your token").fill(TOKENS[person]["token"])
            page.get_by_role("button", name="Sign in").click()
            expect(page.get_by_role("button", name="Sign out")).to_be_visible()
            return page

        yield signed_in


def seed_every_state(site):
    def seed(name, *arguments, **facts):
        return site.seed(f"uploads/sender/{name}.pdf", *arguments, fields={}, fully_read=True, **facts)

    ids = {
        "waiting": seed("waiting", pages=2),
        "routed": seed("routed", Outcome.ROUTED),
        "rejected": seed("rejected", Outcome.REJECTED, None, pages=None, content=b"noise"),
        "expired": seed("expired", Outcome.ROUTED),
        "erased": seed("erased"),
    }
    state = site.state
    state.store.erase(sharded(ORIGINALS, ids["expired"]))
    state.store.erase_under("pending/")
    for record_id in ids.values():
        state.add_receipt(record_id, 1)
    erase(site.settings, state, ids["erased"], "root", delivered=True)
    for record_id in ids.values():
        site.http.get(f"/api/documents/{record_id}")
    return ids


def crawl(page, start):
    """Follows one link for each path and each parameter. Gives a page for each kind of form that it met."""
    waiting, tried, forms = list(start), set(), {}
    while waiting:
        address = urlsplit(waiting.pop(0))
        kinds = {(address.path, name) for name, _ in parse_qsl(address.query)} or {(address.path, "")}
        if kinds <= tried:
            continue
        tried |= kinds
        if address.path.startswith("/api/"):
            assert page.request.get(address.geturl()).status < 500
            continue
        page.goto(address.geturl())
        expect(page.locator("main :is(h1, h2)").first).to_be_attached()
        forms = dict.fromkeys(form_kinds(page), address.geturl()) | forms
        waiting += page.eval_on_selector_all("a[href^='/']", "all => all.map(a => a.getAttribute('href'))")
    return forms


def form_kinds(page):
    return page.locator(FORMS).evaluate_all(
        "all => all.map(form => form.dataset.api ?? form.dataset.id ?? form.id + form.className)"
    )


def send_form(page, kind, address):
    """Fills it in as a person might. False if an earlier form has taken it off the page."""
    page.goto(address)
    if kind not in (kinds := form_kinds(page)):
        return False
    form = page.locator(FORMS).nth(kinds.index(kind))
    for box in form.locator("input:is([list], [type=search])").all():
        box.fill("letter")
    asks_first = form.get_attribute("data-confirm")
    page.evaluate("document.body.dataset.unsent = true")
    form.locator("button").first.click()
    if asks_first:
        page.locator("#question .primary").click()
    # It leads to another page, or says how it went.
    expect(page.locator("body:not([data-unsent]), .messages > :not(:empty)").first).to_be_attached()
    return True


def test_an_empty_console_says_so_on_every_page(tab):
    page = tab("root")
    assert crawl(page, ["/"])
    for path, text in {
        "/": "No documents in",
        "/review": "Nothing to review",
        "/documents": "No documents yet",
    }.items():
        page.goto(path)
        expect(page.get_by_text(text)).to_be_visible()
        expect(page.locator("#banner")).to_contain_text("No fleet is running")
        expect(page.locator("header.top")).to_contain_text("Europe/Berlin")


@pytest.mark.parametrize("person", ROLES)
def test_every_link_and_form_works_and_every_state_is_explained(site, tab, person):
    ids, page = seed_every_state(site), tab(person)
    explained = BAD_ADDRESSES | {
        f"/documents/{ids['rejected']}": "No pages to show",
        f"/documents/{ids['expired']}": "The original is no longer kept",
        f"/documents/{ids['erased']}": "has been erased",
    }
    for address, text in explained.items():
        page.goto(address)
        expect(page.locator("main")).to_contain_text(text)

    forms = crawl(page, ["/", "/model"])
    assert sum(send_form(page, *form) for form in forms.items()) > (0 if person == "sender" else 4)

    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("main")).to_contain_text("You are signed out")
    for record_id in ids.values():
        site.state.store.erase_under("pending/")
        if not (latest := site.state.latest(record_id)).erased:
            site.state.add_receipt(record_id, latest.number)
            site.http.delete(f"/api/documents/{record_id}?delivered=true").raise_for_status()


def test_each_count_on_the_overview_is_that_of_the_list_that_it_opens(site, tab):
    old = site.seed("old.pdf", Outcome.ROUTED, "memo", age=timedelta(days=3))
    for scan in (old, site.seed("new.pdf", Outcome.ROUTED, "memo"), site.seed("waiting.pdf", label="memo")):
        site.document(scan)
    page = tab("clerk")
    expect(page.locator(".mix")).to_contain_text("memo1")
    page.get_by_role("link", name="memo").click()
    expect(page.locator("main .heading h2")).to_have_text("1 document")


def test_a_missing_state_folder_is_named_and_not_taken_for_an_empty_one(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny)
    scan = site.seed("a.pdf")
    site.state.store.put(IDENTITY, b"as a fleet leaves it")
    with site.client() as client:
        (site.data / "state").rename(site.data / "unmounted")
        with pytest.raises(PlaceMissing):
            site.services.updater.reconcile()
        assert "is missing" in client.get("/documents").text and scan in client.get("/api/documents").text
        refusal = client.post(f"/api/documents/{scan}/label", json={"seen": 1, "label": "form"})
        assert (refusal.status_code, "Retry-After" in refusal.headers) == (503, True)
