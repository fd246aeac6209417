"""Review is exact, in Chromium. The console runs without a fleet, and is killed and started again."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from pipelines.domain.fields import FieldValue
from pipelines.domain.record import PageExplanation, Seam
from pipelines.samples.generate import sample_pdf
from tests.support.browser import expect_card, watched_context
from tests.support.console import ConsoleSite, as_, tokens

TOKENS = tokens({"kim": "reviewer", "lee": "reviewer"})
ROUTES = [
    {"name": "approver", "when": {"label": "pay", "fields": {"total": {"above": 10}}}, "to": "approve/"},
    {"name": "bills", "when": {"prefix": "bills/", "fields": {"total": {"above": 10}}}, "to": "approve/"},
    {"name": "legal", "when": {"prefix": "nowhere/"}, "to": "legal/"},
    {"to": "sorted/{label}/"},
]
SMALL = {"width": 1024, "height": 600}


@pytest.fixture(scope="module")
def site(tmp_path_factory, tiny):
    folder = tmp_path_factory.mktemp("alone")
    (folder / "firms.csv").write_text("name\nAcme Cartons Ltd\nNorthwind Paper\n")
    lists = {"lists": {"firms": "firms.csv"}, "parties": {"issuer": "firms"}}
    site = ConsoleSite(folder, model=tiny, routes=ROUTES, console={"tokens": TOKENS}, **lists)
    site.http.headers.update(as_("lee"))
    with ExitStack() as site.process, site.http:
        site.process.enter_context(site.console_alone())
        yield site


@pytest.fixture
def tab(browser, site):
    """Opens a page in a small window, as somebody who has signed in."""
    with ExitStack() as contexts:

        def open_at(path, person="kim"):
            page = contexts.enter_context(watched_context(browser, site.url, viewport=SMALL)).new_page()
            page.goto(path)
            sign_in(page, person)
            return page

        yield open_at


def sign_in(page, person="kim"):
    page.get_by_label("Your token").fill(TOKENS[person]["token"])
    page.keyboard.press("Enter")


def waiting(site, label, count=1, **facts):
    """Each test has a likely class of its own. The documents are called 1.pdf, 2.pdf and so on."""
    ids = [site.seed(f"{number + 1}.pdf", label=label, **facts) for number in range(count)]
    return [site.document(record_id)["record"]["id"] for record_id in ids]


def decisions(site, ids):
    return [site.state.latest(record_id).number for record_id in ids]


def test_a_second_enter_or_a_double_click_decides_nothing_unseen(site, tab):
    ids = waiting(site, "twice", 3)
    page = tab("/review?label=twice")
    expect_card(page, "1.pdf")
    # From within the page, so that the second Enter comes the moment that the next card does.
    page.evaluate("""() => new MutationObserver((_, observer) => {
        observer.disconnect();
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
    }).observe(document.querySelector("#leased"), {childList: true})""")
    page.keyboard.press("Enter")
    expect_card(page, "2.pdf")
    page.locator(".card:visible .primary:visible").dblclick()
    expect_card(page, "3.pdf")
    assert decisions(site, ids) == [2, 2, 1]


def test_enter_waits_for_a_picture_that_failed_and_is_fetched_again(site, tab):
    ids = waiting(site, "dark")
    page = tab("/upload")
    page.wait_for_url("**/upload")
    page.route("**/pages/*", lambda route: route.abort())
    page.goto("/review?label=dark")
    expect(page.locator(".missing")).to_contain_text("Trying again")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Its page is not shown")
    page.unroute("**/pages/*")
    expect_card(page, "1.pdf")
    assert decisions(site, ids) == [1]


def test_a_decision_outlasts_a_lost_answer_a_restart_and_a_new_sign_in(site, tab):
    ids = waiting(site, "rough", 4)
    page = tab("/review?label=rough")
    expect_card(page, "1.pdf")
    page.route("**/decide", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.press("Enter")
    expect_card(page, "2.pdf")

    site.process.close()
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Your decision is kept")
    site.process.enter_context(site.console_alone())
    expect_card(page, "3.pdf")

    page.route("**/decide", lambda route: (page.context.clear_cookies(), route.fulfill(status=401)), times=1)
    page.keyboard.press("Enter")
    sign_in(page)
    expect_card(page, "4.pdf")
    expect(page.locator("#failure")).to_be_empty()
    assert decisions(site, ids) == [2, 2, 2, 1] and page.url.endswith("label=rough")


def test_undo_walks_back_after_a_reload_and_stops_at_a_failure(site, tab):
    ids = waiting(site, "back", 4)
    page = tab("/review?label=back")
    for number in (1, 2, 3, 4):
        expect_card(page, f"{number}.pdf")
        page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    for number in (4, 3):
        page.keyboard.press("u")
        expect_card(page, f"{number}.pdf")

    site.act(ids[1], "label", label="form")
    page.keyboard.press("u")
    expect(page.locator("#failure")).to_contain_text("2.pdf could not be undone. Somebody else")
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("nothing to undo")
    assert decisions(site, ids) == [2, 3, 3, 3]


def test_a_reviewer_is_told_when_a_colleague_takes_the_document_before_them(site, tab):
    ids = waiting(site, "shared", 2)
    page = tab("/review?label=shared")
    expect_card(page, "1.pdf")
    page.keyboard.press("r")
    site.act(ids[0], "label", label="form")
    expect(page.locator("#failure")).to_contain_text("1.pdf was decided elsewhere")
    expect_card(page, "2.pdf")
    page.keyboard.press("Enter")
    expect(page.locator("#failure")).to_contain_text("Nothing was decided")
    assert decisions(site, ids) == [2, 1]


def test_many_are_accepted_at_once_but_no_stack_and_a_colleague_gets_a_share(site, tab):
    stack = waiting(site, "bulk", pages=2, doubtful_seams=[Seam(page=2, probability=0.4)])
    flagged = waiting(site, "bulk", explanation=[PageExplanation(page=1, threshold=0.4)])
    ids = waiting(site, "bulk", 3)
    page = tab("/review/sheet?label=bulk")
    expect(page.locator(".tile[data-ready]")).to_have_count(4)  # the fifth is below the fold
    page.click("#all")
    expect(page.locator("#toast")).to_contain_text("1 more can be selected")
    expect_card(tab("/review?label=bulk", "lee"), "3.pdf")
    page.keyboard.press("Enter")

    expect(page.locator("#toast")).to_contain_text("2 routed")
    assert decisions(site, [*stack, *flagged, *ids]) == [1, 1, 2, 2, 1]


def test_proposed_cuts_are_confirmed_with_one_key_and_a_split_is_shown_and_undone(site, tab):
    seams = [Seam(page=2, probability=0.2), Seam(page=3, probability=0.7)]
    (stack,) = waiting(site, "cut", pages=3, doubtful_seams=seams, held=True)
    page = tab("/review?label=cut")
    expect_card(page, "1.pdf")
    expect(page.locator(".seams")).to_contain_text("Cut before page 3")
    page.keyboard.press("Enter")
    expect(page.locator(".card:visible header")).to_contain_text("pages 1\u20132")

    page.keyboard.press("s")
    page.get_by_label("Page 2", exact=True).press("Space")
    page.get_by_role("button", name="Save as 3 documents").click()
    expect(page.locator(".card:visible header")).to_contain_text("page 1")
    assert page.url.endswith("/review?label=cut")

    for pages in ("pages 1\u20132", "3 pages"):
        page.keyboard.press("u")
        expect(page.locator(".card[data-ready]:visible header")).to_contain_text(pages)
    assert site.document(stack)["record"]["doubtful_seams"]


def bills(site, label, count=1, total="1.00", pages=1):
    """Their route waits for the total, whatever their class."""
    place = {"sure": False, "confidence": 0.5, "page": 1, "box": (0.1, 0.1, 0.3, 0.12), "source": "ocr"}
    fields = {"total": FieldValue(value=total, alternatives=["71.00"], **place)}
    fields["issuer"] = FieldValue(value="Acne Cartons", **place)
    facts = {"label": label, "content": sample_pdf("letter", 0, pages), "fields": fields, "pages": pages}
    ids = [site.seed(f"bills/{n + 1}.pdf", fully_read=True, **facts) for n in range(count)]
    return [site.document(record_id)["record"]["id"] for record_id in ids]


def saved(site, record_id):
    record = site.document(record_id)["record"]
    given = {name: field["value"] for name, field in record["fields"].items() if field["source"] == "person"}
    return record["label"], record["rule"], given


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_doubtful_value_takes_three_keys_and_is_never_confirmed_unseen(site, tab):
    ids = [*bills(site, "three", 2), *bills(site, "three", total="")]
    page = tab("/review?label=three")
    expect_card(page, "1.pdf")
    press(page, "Enter", "ArrowDown", "Enter")

    expect_card(page, "2.pdf")
    # From within the page, so that the second Enter comes at once however busy the machine is.
    page.evaluate("""() => [1, 2].forEach(() => document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", {key: "Enter", bubbles: true, cancelable: true})))""")
    expect(page.locator("#suggestions canvas")).to_be_visible()
    expect(page.locator(".given")).to_have_count(0)
    page.wait_for_timeout(700)
    press(page, "Enter")

    expect_card(page, "1.pdf")
    press(page, "Enter")
    page.wait_for_timeout(700)
    press(page, "Enter")
    expect(page.locator(".field .problem").first).to_contain_text("Type or click the value")
    assert decisions(site, ids) == [2, 2, 1]
    assert saved(site, ids[0]) == ("three", "bills", {"total": "71.00"})
    assert saved(site, ids[1])[2] == {"total": "1.00"}


def test_nothing_that_was_typed_or_chosen_is_forgotten(site, tab):
    first, second, third = bills(site, "kept", 3)
    page = tab("/review?label=kept")
    expect_card(page, "1.pdf")
    press(page, "2")  # the console refuses this class until the total is settled
    expect(page.locator("[aria-invalid]")).to_be_focused()
    press(page, *"1.5k", "Enter")
    expect(page.locator(".field .problem").first).to_contain_text("Type one amount")
    page.reload()
    expect_card(page, "1.pdf")
    expect(page.locator(".chosen:visible")).to_contain_text("form")
    page.locator(".card:visible .given input").fill("1500")
    press(page, "Enter")

    expect_card(page, "2.pdf")
    press(page, "f", *"20", "Tab", "ArrowDown")
    page.get_by_role("button", name="Skip").click()
    expect(page.locator("#toast")).to_contain_text("not saved yet")
    page.locator(".card:visible [data-label=kept]").click()

    expect_card(page, "3.pdf")
    press(page, "f", *"30", "Tab", *"north")
    page.get_by_role("option", name="Northwind Paper").click()
    press(page, "Enter", "Enter")  # the second does not wait for the answer to the first
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    expect(page.locator("#failure")).to_be_empty()
    assert saved(site, first) == ("form", "bills", {"total": "1500.00"})
    assert saved(site, second) == ("kept", "bills", {"total": "20.00", "issuer": "Acme Cartons Ltd"})
    assert saved(site, third) == ("kept", "bills", {"total": "30.00", "issuer": "Northwind Paper"})
    assert decisions(site, [first, second]) == [2, 2]


def test_what_is_typed_during_a_save_or_beside_a_colleagues_change_stays(site, tab):
    (scan,) = bills(site, "slow")
    page, held = tab("/review?label=slow"), []
    expect_card(page, "1.pdf")
    page.route("**/decide", lambda route: held.append(route), times=1)
    with page.expect_request("**/decide"):
        press(page, "f", *"30", "Enter")
    press(page, "f", *"Nor")
    held[0].continue_()
    expect(page.locator(".card:visible .fields")).to_contain_text("Changed by kim")
    press(page, *"d2")

    site.act(scan, "fields", name="total", value="31")
    page.locator(".card:visible [data-label=slow]").click()
    expect(page.locator("#failure")).to_contain_text("Somebody else")
    expect(page.get_by_label("total")).to_have_value("31.00")
    expect_card(page, "1.pdf")
    press(page, "Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    expect(page.locator("#failure")).to_be_empty()
    assert saved(site, scan)[2] == {"total": "31.00", "issuer": "Nord2"}


def test_a_clicked_value_goes_with_a_route_by_hand_and_a_typed_one_with_a_cut(site, tab):
    first, second = bills(site, "hand", 2, pages=2)
    page = tab("/review?label=hand")
    expect_card(page, "1.pdf")
    press(page, "f", "Tab")
    page.locator(".card:visible .word").first.click()
    clicked = page.locator(":focus").input_value()
    page.get_by_role("button", name="Send to").click()
    press(page, *"leg", "Enter")

    expect_card(page, "2.pdf")
    press(page, "f", *"40")
    page.get_by_role("button", name="Split").click()
    page.get_by_label("Page 2", exact=True).check()
    page.get_by_role("button", name="Save as 2 documents").click()
    page.wait_for_url("**/review?label=hand")
    assert saved(site, first) == (None, "legal", {"issuer": clicked})
    assert saved(site, f"{second}-1")[2] == {"total": "40.00"}


def test_a_documents_own_page_saves_its_class_and_values_as_one_act(site, tab):
    (scan,) = bills(site, "own")
    page = tab(f"/documents/{scan}")
    page.get_by_label("issuer").fill("Acme")
    page.get_by_label("Class", exact=True).fill("form")
    page.get_by_role("button", name="Route").click()
    expect(page.locator("[aria-invalid]")).to_be_focused()
    press(page, *"12", "Enter")
    expect(page.locator("#timeline")).to_contain_text("from 1.00 to 12.00")
    assert saved(site, scan) == ("form", "bills", {"total": "12.00", "issuer": "Acme"})
    assert decisions(site, [scan]) == [2]

    page.get_by_label("total").fill("13")
    page.get_by_role("button", name="Reject").click()
    page.locator("#question .primary").click()
    expect(page.locator("#timeline")).to_contain_text("Changed total from 12.00 to 13.00; rejected")


def test_a_group_is_held_and_accepted_only_on_the_screen_and_stays_when_its_name_is_refused(site, tab):
    ids = waiting(site, "group", 2, text="A letter")
    page = tab("/review/groups?label=group")
    expect(page.locator(".tile :checked").first).to_be_visible()
    page.locator("[name=class]").first.fill("..")
    press(page, "Enter")
    page.get_by_role("button", name="Make the class").click()
    expect(page.locator("#failure")).to_contain_text("were not accepted")
    expect(page.locator(".tile")).to_have_count(2)
    held = page.locator(".group[aria-current] .tile").first.get_attribute("data-id")
    asked = {"desk": "colleague", "label": "group", "count": 2}
    assert held not in [one["id"] for one in site.http.post("/api/review/hand", json=asked).json()]

    page.locator("[name=class]").first.fill("form")
    page.evaluate("document.activeElement.blur(); document.body.style.height = '9999px'; scrollTo(0, 9000)")
    press(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("was not on the screen")
    assert decisions(site, ids) == [1, 1]
    page.wait_for_timeout(800)
    press(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("routed")
    expect(page.locator("#failure")).to_be_empty()


def test_a_merge_says_what_will_move_and_is_undone(site, tab):
    (scan,) = waiting(site, "merge")
    site.act(scan, "label", label="deeds")
    page = tab("/model")
    page.get_by_label("New name of deeds").fill("form")
    press(page, "Enter")
    expect(page.locator("#question")).to_contain_text("Merge “deeds” into “form”?")
    page.locator("#question .primary").click()
    page.get_by_label("Undo the renaming of deeds").click()
    page.locator("#question .primary").click()
    expect(page.get_by_label("New name of deeds")).to_be_visible()
    steps = [entry["what"] for entry in site.document(scan)["timeline"][-2:]]
    assert steps == ["Changed its class from deeds to form", "Changed its class from form to deeds"]


@pytest.mark.parametrize("where", ["review", "split"])
def test_zoom_keeps_the_place_and_makes_small_print_large_in_a_small_window(site, tab, where):
    (scan,) = waiting(site, f"zoom{where}", pages=3)
    page = tab(f"/review?label=zoom{where}" if where == "review" else f"/documents/{scan}/split")
    third = page.locator(".sheet[data-page='3']")
    if where == "split":  # its script first scrolls to the second page
        expect(page.locator("#save")).to_have_text("Save as 1 document")
    third.scroll_into_view_if_needed()
    for button in page.locator(".card:visible :is(.guess, .others button):visible, header button").all():
        expect(button).to_be_in_viewport(ratio=1)

    def page_in_the_middle():
        box = page.locator(".pages").bounding_box()
        middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        return page.evaluate(
            "([x, y]) => document.elementFromPoint(x, y).closest('.sheet').dataset.page", middle
        )

    page.keyboard.press("z")
    pixels_per_point = third.bounding_box()["height"] / 842
    assert (page_in_the_middle(), 6 * pixels_per_point >= 13) == ("3", True)
    expect(third.locator("img")).to_have_attribute("src", re.compile("size=zoom"))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("z")
    assert page_in_the_middle() == "3"
