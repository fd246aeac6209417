"""The main paths, in Chromium."""

import re
from email.message import EmailMessage

import pytest
from playwright.sync_api import expect

from pipelines.domain.record import Outcome
from pipelines.samples.generate import sample_pdf
from tests.support.browser import expect_card
from tests.support.servers import eventually

MARKUP = "<img src=x onerror=alert(1)>"


def waiting(site, label, *names, **facts):
    """Each test has a likely class of its own, and so a list of its own."""
    ids = [site.seed(name, label=label, **facts) for name in names]
    for record_id in ids:
        site.delivered(record_id)
    return ids


def test_uploads_are_followed_to_their_destination_and_a_refusal_says_why(site, tab):
    page = tab("/upload")
    files = {f"urgent {MARKUP}.pdf": sample_pdf("invoice"), "empty.pdf": b""}
    page.set_input_files(
        "#files", [{"name": n, "mimeType": "text/html", "buffer": b} for n, b in files.items()]
    )

    expect(page.locator(".upload").nth(0)).to_contain_text("scanroute-data/urgent/")
    expect(page.locator(".upload").nth(1)).to_contain_text("The file is empty.")
    page.click(".result")
    expect(page.locator("h1")).to_have_text(f"urgent {MARKUP}.pdf")
    page.go_back()
    expect(page.locator("#tally")).to_have_text("1 of 2 done, 1 not sent")
    expect(page.locator(".upload").nth(1)).to_contain_text("The file is empty.")
    page.click(".result")
    page.get_by_role("button", name="Erase", exact=True).click()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.locator("h1")).to_have_text("This upload has been erased")
    page.goto("/upload")
    expect(page.locator(".upload").nth(0)).to_contain_text("It has been erased.")


def test_a_sidecar_and_the_documents_in_an_email_are_followed_too(site, tab):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Date"] = "kim@example.org", "Scans", "Mon, 2 Mar 2026 10:00:00 +0000"
    mail.set_content("See attached.")
    for number in (1, 2):
        mail.add_attachment(sample_pdf("memo", number), "application", "pdf", filename=f"urgent{number}.pdf")
    files = {"post.eml": bytes(mail), "urgent-job.xml": b"<job/>", "urgent-job.pdf": sample_pdf("form")}
    page = tab("/upload")
    page.set_input_files("#files", [{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])

    expect(page.locator("#tally")).to_have_text("3 of 3 done")
    expect(page.locator(".upload").nth(0).locator(".result")).to_have_count(2)
    page.locator(".result").first.click()
    expect(page.locator("#standing")).to_contain_text(re.compile("kim@example.org.*Scans", re.DOTALL))

    page.get_by_role("link", name="post.eml").click()
    expect(page.locator("main")).to_contain_text("2 documents came in it")
    page.get_by_role("button", name="Erase", exact=True).click()
    page.locator("#erasing input").uncheck()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.locator("li.address").first).to_contain_text("urgent/urgent1")
    page.reload()
    page.get_by_role("button", name="Erase these too").click()
    expect(page.locator("main")).to_contain_text("No copy is left")
    assert not [key for key, content in site.files(".").items() if b"post.eml" in content]


def test_a_dropped_file_is_uploaded(site, tab):
    page = tab("/upload")
    make = """bytes => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], "urgent dropped.pdf"));
        return data;
    }"""
    page.dispatch_event(
        "#drop", "drop", {"dataTransfer": page.evaluate_handle(make, list(sample_pdf("memo")))}
    )
    expect(page.locator("#tally")).to_have_text("1 of 1 done")


def test_a_reviewer_works_through_the_queue_oldest_first_without_a_mouse(site, tab):
    names = ["1.pdf", f"{MARKUP}.pdf", "3.pdf", "4.pdf", "5.pdf"]
    ids = waiting(site, "keys", *names)
    page = tab("/review?label=keys")
    keys = [
        ["Enter"],
        ["2"],
        ["c", *"inv", "Enter"],
        ["c", *"deed", "Enter", "Tab", "Enter"],
        ["r", *"faint", "Enter"],
    ]

    for name, presses in zip(names, keys, strict=True):
        expect_card(page, name)
        for key in presses:
            if key == "Tab":
                expect(page.locator("#question")).to_contain_text("Make a new class called “deed”?")
            page.keyboard.press(key)

    expect(page.get_by_text("Nothing to review")).to_be_visible()
    places = [["sorted/keys"], ["sorted/form"], ["sorted/invoice"], ["sorted/deed"], ["rejected"]]
    eventually(lambda: list(map(site.copies, ids)) == places)
    assert site.document(ids[-1])["record"]["reason"] == "A person rejected it: faint"


def test_undo_puts_the_document_back_before_the_reviewer_and_a_held_key_counts_once(site, tab):
    first, second = waiting(site, "slip", "1.pdf", "2.pdf")
    page = tab("/review?label=slip")
    expect_card(page, "1.pdf")
    page.keyboard.down("Enter")
    expect_card(page, "2.pdf")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")

    page.keyboard.press("u")

    expect_card(page, "1.pdf")
    assert [site.document(scan)["decision"] for scan in (first, second)] == [3, 1]


def test_a_misrouted_document_is_found_by_its_words_and_corrected(site, tab):
    (scan,) = waiting(site, "letter", "lost.pdf", outcome=Outcome.ROUTED, text=f"{MARKUP} Zebra crossing")
    page = tab("/documents")
    page.get_by_label("Words or file name").fill("zebra")
    page.keyboard.press("Enter")
    expect(page.locator(".snippet")).to_have_text(f"{MARKUP} Zebra crossing")
    page.get_by_role("link", name="lost.pdf").click()
    page.get_by_label("Class", exact=True).fill("invoice")
    page.get_by_role("button", name="Move").click()

    expect(page.locator("#standing")).to_contain_text("Delivered to scanroute-data/sorted/invoice/")
    assert site.copies(scan) == ["sorted/invoice"]


def test_running_again_shows_its_result_and_the_next_decision_is_taken(site, tab):
    (scan,) = waiting(site, "stale", "again.pdf")
    page = tab(f"/documents/{scan}")
    page.get_by_role("button", name="Run again").click()
    expect(page.locator("#standing")).not_to_contain_text("stale")
    page.get_by_label("Class", exact=True).fill("form")
    page.keyboard.press("Enter")
    expect(page.locator("#standing")).to_contain_text("A person decided that this is form.")


def test_running_again_keeps_a_persons_cut_though_no_part_has_a_class_yet(site):
    (stack,) = waiting(site, "cut", "cut-by-hand.pdf", pages=3)
    site.act(stack, "split", first_pages=[3])
    site.delivered(f"{stack}-2")
    cut = site.state.latest(stack)
    site.run("replay", stack)
    eventually(lambda: site.state.latest(stack).number > cut.number)
    assert [record.page_numbers[0] for record in site.state.latest(stack).records] == [1, 3]


@pytest.mark.parametrize("delivered", [True, False])
def test_erasing_names_the_other_parts_and_says_what_is_left(site, tab, delivered):
    (stack,) = waiting(site, "gone", "stack.pdf", pages=2)
    site.act(stack, "split", first_pages=[2])
    site.act(f"{stack}-1", "label", label="form")
    site.delivered(f"{stack}-1")
    page = tab(f"/documents/{stack}-2")
    page.get_by_role("button", name="Erase", exact=True).click()
    expect(page.locator("#erasing")).to_contain_text("all 2 parts are erased")
    page.locator("#erasing input").set_checked(delivered)
    page.get_by_role("button", name="Erase for good").click()

    expect(page.locator("main")).to_contain_text("No copy is left" if delivered else f"{stack}-1.pdf")
    assert site.copies(f"{stack}-1") == ([] if delivered else ["sorted/form"])


def test_no_page_is_wider_than_a_phone(site, tab):
    (scan,) = waiting(site, "narrow", "x" * 140 + ".pdf", pages=2)
    page = tab("/")
    page.set_viewport_size({"width": 360, "height": 740})
    own = [f"/documents/{scan}", f"/documents/{scan}/split"]
    for path in ["/", "/upload", "/review?label=narrow", "/review/sheet", "/documents", "/model", *own]:
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
