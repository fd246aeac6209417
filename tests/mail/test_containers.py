import zipfile

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.domain.errors import Unreadable
from pipelines.formats.containers.cover_note import is_cover_note
from tests.mail import files
from tests.mail.files import compound_file, eml, forwarded, message, outlook, pdf, picture, signed, zipped

BILL, LETTER = pdf("Invoice 1"), pdf("Dear all")
TWO = {"Rechnung März.pdf": BILL, "letter.pdf": LETTER}
CONTAINERS = {
    "eml": eml(TWO),
    "msg": compound_file(outlook(TWO)),
    "winmail.dat": files.tnef(TWO),
    "mail with winmail.dat": eml({"winmail.dat": files.tnef(TWO)}),
    "zip": zipped(TWO | {"__MACOSX/._letter.pdf": b"x", "empty/": b""}),
    "portfolio": files.portfolio(TWO),
}
COMPLAINT = "The machine arrived two weeks late, and we want our money back."


@pytest.mark.parametrize("kind", CONTAINERS)
def test_each_document_comes_out_unchanged_under_its_name(files_in, kind):
    assert files_in(CONTAINERS[kind]) == TWO


def test_nested_containers_give_their_documents_with_the_innermost_sender(unpacked):
    inner = eml({"bills.zip": zipped({"may/a.pdf": BILL})}, sender="Billing <Billing@Example.com>")
    (member,) = unpacked(forwarded(inner)).members
    assert (member.name, member.path.read_bytes()) == ("attachment.eml/bills.zip/may/a.pdf", BILL)
    assert (member.mail.sender, member.mail.subject) == ("billing@example.com", "Your bill")


def test_a_forwarded_mail_that_is_only_text_keeps_its_very_bytes(files_in):
    inner = b"From:   a@example.com\nSubject: odd\n\tfolding\n\nFrom here on, lines end \r\nin both ways.\n"
    assert files_in(forwarded(inner)) == {"attachment.eml": inner}


def test_no_mail_in_a_mailbox_file_is_lost(files_in):
    line = b"From - Mon Mar 17 11:15:17 2014\r\n"
    found = files_in(
        line + eml({"a.pdf": BILL}) + line + eml({"b.pdf": LETTER}, body="From me: see attached")
    )
    assert found == {"post (1).eml/a.pdf": BILL, "post (2).eml/b.pdf": LETTER}


def test_a_mail_forwarded_in_outlook_gives_its_attachments_and_its_body(unpacked, text_of):
    inner = outlook({"a.pdf": BILL}, body=COMPLAINT)
    bill, body = unpacked(compound_file(outlook({"": inner}, sender="clerk@example.org"))).members
    assert (bill.path.read_bytes(), bill.mail.sender) == (BILL, "billing@example.com")
    assert COMPLAINT in text_of(body.path.read_bytes())


def test_inline_documents_count_but_logos_invitations_and_signatures_do_not(unpacked):
    mail, photo = message(), picture(1200, 1600)
    mail.add_alternative('See attached <img src="cid:logo"><img src="cid:wide"><img src="cid:scan">', "html")
    for name, content in {"logo": picture(500, 400), "wide": picture(1800, 400), "scan": photo}.items():
        mail.get_payload()[1].add_related(content, "image", "png", cid=f"<{name}>", filename=f"{name}.png")
    mail.add_attachment(BILL, "application", "pdf", disposition="inline")
    mail.add_attachment(picture(32, 32), "image", "png", filename="icon.png")
    mail.add_attachment("BEGIN:VCALENDAR", "calendar")
    signature = signed(b"x", Encoding.DER, pkcs7.PKCS7Options.DetachedSignature)
    mail.add_attachment(signature, "application", "octet-stream", filename="smime.p7s")
    mail.add_attachment("<html><body> </body></html>", "html", filename="ATT00001.htm")
    members = unpacked(mail.as_bytes()).members
    assert {one.name: one.path.read_bytes() for one in members} == {"scan.png": photo, "attachment.pdf": BILL}
    assert [(file.name, file.kind) for file in members[0].mail.left_out] == [
        *((f"{name}.png", "picture") for name in ("logo", "wide", "icon")),
        ("", "invitation"),
        ("smime.p7s", "signature"),
    ]


@pytest.mark.parametrize("size", [(2550, 1050), (1800, 400), (420, 60)])
@pytest.mark.parametrize("in_body", [True, False])
def test_a_picture_with_writing_is_a_document_whatever_its_name_and_shape(files_in, size, in_body):
    mail, scan = message(), picture(*size, COMPLAINT, COMPLAINT)
    mail.add_alternative(f"See attached {'<img src=cid:a>' * in_body}", "html")
    mail.add_attachment(scan, "image", "png", cid="<a>", filename="image001.png")
    assert files_in(mail.as_bytes()) == {"image001.png": scan}


@pytest.mark.parametrize("stream", ["WordDocument", "Workbook", "_1234567890"])
def test_an_office_file_that_the_body_links_to_is_a_document_and_outlooks_own_data_is_none(files_in, stream):
    mail = message({"a.pdf": BILL})
    mail.get_payload()[0].add_alternative('See attached <a href="cid:linked"></a>', "html")
    mail.add_attachment(compound_file({stream: b"x"}), "application", "x", cid="<linked>", filename="b.bin")
    assert ("b.bin" in files_in(mail.as_bytes())) == stream.isalpha()


def test_no_name_makes_a_document_an_accessory(files_in):
    named = dict.fromkeys(["a.ics", "smime.p7s", "signature.asc", "ATT00001.txt"], BILL)
    assert files_in(eml(named)) == named


def test_cover_notes_and_accounts_travel_with_the_attachments_through_every_forward(unpacked):
    note = f"Please find attached our invoice.\nRegards\nIBAN {files.IBAN}"
    inner = eml({"bills.zip": zipped(TWO)}, body=note, sender="Ann Lee <ann@example.com>")
    outer = eml({"a.eml": inner}, body="See attached.", sender="clerk@example.org", subject="Fwd: for Bob")
    mails = {member.mail for member in unpacked(outer).members}
    assert [(mail.sender_name, mail.note, mail.accounts, mail.forwarded_as) for mail in mails] == [
        ("Ann Lee", f"See attached.\n\n{note}", (files.IBAN,), ("clerk@example.org Fwd: for Bob",))
    ]


def test_a_body_that_is_a_document_tells_the_attachments_only_its_accounts(unpacked):
    bill, body = unpacked(
        eml({"a.pdf": BILL}, body="Pay into gb82 west 1234 5698\n7654 32 from now.")
    ).members
    assert (bill.mail.note, bill.mail.accounts, body.name) == (
        None,
        (files.OTHER_IBAN,),
        "post (message).eml",
    )


def test_a_body_beside_winmail_dat_keeps_the_words_of_both(files_in, text_of):
    content = eml({"winmail.dat": files.tnef(TWO, COMPLAINT.encode())}, body="Call me.")
    assert {"Call", "machine"} <= set(text_of(files_in(content)["post (message).eml"]).split())


@pytest.mark.parametrize("content", [eml(body=COMPLAINT), compound_file(outlook({}, body=COMPLAINT))])
def test_a_mail_with_only_a_body_is_the_document(unpacked, text_of, content):
    contents = unpacked(content)
    assert (contents.is_container, contents.mail.sender) == (False, "billing@example.com")
    assert COMPLAINT in text_of(content)


def test_a_body_that_says_more_is_a_document_without_the_attachments(files_in, unpacked, text_of):
    content = eml({"a.pdf": BILL}, body=COMPLAINT, subject="Beschwerde über " + "die Maschine " * 9)
    body = files_in(content)["post (message).eml"]
    assert COMPLAINT in text_of(body)
    assert not unpacked(body).is_container
    assert unpacked(body).mail == unpacked(content).mail
    assert body == files_in(content)["post (message).eml"]


def test_an_html_body_is_read_in_its_character_set_without_its_scripts(text_of):
    head = b"From: a@example.com\nContent-Type: text/html; charset=windows-1252\n\n"
    text = text_of(head + b"<style>p {}</style><script>alert(1)</script><p>Gr\xfc\xdfe, 5 \x80 &amp; mehr")
    assert text.endswith("example.com\nGrüße, 5 € & mehr")


@pytest.mark.parametrize(
    "body",
    [
        "",
        "Hi,\n\nsee attached.\n\nThanks!",
        "Dear Sir or Madam,\n\nPlease find attached invoice 4711 of 3 May. "
        "If you have any questions, call us.\n\n"
        "Kind regards\nAccounts Receivable Team\nExample Trading Ltd, 4 Harbour Road\n\n"
        "This message is confidential and meant only for the person to whom it is addressed.",
        "Sehr geehrte Damen und Herren,\n\nanbei erhalten Sie unsere Rechnung Nr. 5501.\n\n"
        "Mit freundlichen Grüßen\nIhre Buchhaltung der Müller GmbH\n",
        "Please open the attached document. It was sent to you using a multifunction printer.\n\n"
        "Attachment File Type: pdf, Multi-Page\nDevice Name: COPIER2",
        "Please find attached invoice INV-123 for services rendered in March.",
        "Hello!\nHere is the contract.\nThanks, Ann",
        "Bonjour,\nVeuillez trouver ci-joint notre facture.\nCordialement",
    ],
)
def test_a_cover_note_is_known(body):
    assert is_cover_note(body)


@pytest.mark.parametrize(
    "body",
    [
        "Please find the invoice attached. Note our new bank account.",
        "See attached, but do not pay it yet.",
        "Hi, we are moving on Monday.",
        "Anbei die Rechnung.\nGruß\nPS: Termin verschoben",
        "Thanks!\nThe delivery on Friday should go to the second gate this time.",
        "We will take legal action unless the attached invoice is paid by Friday.",
        "Settle the attached invoice or we go to court.",
        "Please transfer the attached invoice to our bank in Vilnius.",
        "Bitte überweisen Sie die beigefügte Rechnung auf unser Konto in Vilnius.",
        "Storno!",
        "Please pay",
        "Hi, call me",
        "See attached.\nThanks\nCan you ring me today?",
        "W załączeniu przesyłamy fakturę za maj.",
        "请不要支付这张发票",
    ],
)
def test_a_body_with_anything_else_is_no_cover_note(body):
    assert not is_cover_note(body)


def test_signed_mail_gives_its_documents_however_it_is_wrapped(files_in):
    clear = signed(eml(TWO), Encoding.SMIME, pkcs7.PKCS7Options.DetachedSignature)
    opaque = message()
    opaque.set_content(signed(eml(TWO), Encoding.DER), "application", "pkcs7-mime")
    assert files_in(b"From: a@example.com\r\n" + clear) == files_in(opaque.as_bytes()) == TWO


def test_a_signed_attachment_keeps_its_signature_and_shows_its_pages(files_in, text_of):
    content = signed(pdf(*[COMPLAINT] * 6))
    assert files_in(eml({"a.pdf.p7m": content})) == {"a.pdf.p7m": content}
    assert COMPLAINT in text_of(content)
    assert files_in(signed(zipped(TWO))) == TWO


def test_encrypted_mail_is_refused_with_the_next_step(unpacked):
    smime = (
        pkcs7.PKCS7EnvelopeBuilder()
        .set_data(eml(TWO))
        .add_recipient(files.signer()[0])
        .encrypt(Encoding.SMIME, [])
    )
    pgp = (
        b'From: a@example.com\nContent-Type: multipart/encrypted; boundary="x"\n\n--x\n\nVersion: 1\n--x--\n'
    )
    for content in (b"From: a@example.com\n" + smime, pgp, eml(body="-----BEGIN PGP MESSAGE-----")):
        assert "encrypted. Open it in the recipient's mail program" in unpacked(content).refusal


def test_one_bad_attachment_costs_only_itself(unpacked):
    bad = {
        "cut.zip": zipped(TWO)[:-40],
        "locked.zip": zipped(TWO, locked=TWO),
        "big.zip": zipped({"a": bytes(10**7)}),
    }
    contents = unpacked(eml(bad | TWO), container_megabytes=5)
    refusals = {member.name: member.refusal for member in contents.members}
    assert contents.refusal is refusals.pop("letter.pdf") is refusals.pop("Rechnung März.pdf") is None
    assert "damaged" in refusals["cut.zip"]
    assert "needs a password" in refusals["locked.zip"]
    assert "limits.container_megabytes" in refusals["big.zip"]


def test_a_zip_that_can_be_read_in_part_gives_that_part_and_is_refused_too(unpacked):
    contents = unpacked(zipped(TWO, locked=["letter.pdf"]))
    assert [member.path.read_bytes() for member in contents.members] == [BILL]
    assert contents.refusal.startswith("Only 1 of its 2 files")
    assert "Not taken out: letter.pdf." in contents.refusal


@pytest.mark.parametrize("kind", ["eml", "winmail.dat", "zip"])
def test_a_container_that_is_cut_short_is_never_taken_for_whole(unpacked, kind):
    assert "cut short" in unpacked(CONTAINERS[kind][: len(CONTAINERS[kind]) * 4 // 5]).refusal


def test_an_outlook_file_that_is_cut_short_says_so(text_of):
    with pytest.raises(Unreadable, match="cut short"):
        text_of(CONTAINERS["msg"][:-5000])


@pytest.mark.parametrize("kind", CONTAINERS)
def test_the_limit_on_entries_is_exact(unpacked, kind):
    assert len(unpacked(CONTAINERS[kind], container_entries=2).members) == 2
    assert "limits.container_entries" in unpacked(CONTAINERS[kind], container_entries=1).refusal


def test_the_limits_hold_for_all_that_is_nested_together(unpacked):
    content = BILL
    for _ in range(12):
        content = zipped({f"{number}.zip": content for number in range(2)})
    members = unpacked(content, container_entries=100).members
    assert len(members) <= 100
    assert {"limits.container_depth" in member.refusal for member in members} == {True, False}


def test_an_entry_that_is_larger_than_it_declares_is_not_written_out(unpacked):
    content = zipped({"a.pdf": bytes(10**7)}).replace(
        (10**7).to_bytes(4, "little"), (9).to_bytes(4, "little")
    )
    contents = unpacked(content)
    assert not contents.members
    assert "damaged" in contents.refusal


def test_a_pdf_with_attachments_is_one_document_and_a_portfolio_keeps_pages_of_its_own(unpacked, files_in):
    assert not unpacked(files.with_files(BILL, TWO)).is_container
    assert set(files_in(files.with_files(pdf(COMPLAINT), TWO, portfolio=True))) == {*TWO, "post (cover).pdf"}


@given(st.lists(st.text("ab./\\\n ", min_size=1) | st.just("x" * 400 + ".pdf"), min_size=1, max_size=5))
@settings(max_examples=40)
def test_whatever_their_names_no_file_is_lost_and_none_climbs_out(files_in, names):
    given_files = {name + "a" * number + "z": b"%d" % number for number, name in enumerate(names)}
    found = files_in(zipped(given_files, zipfile.ZIP_STORED))
    assert sorted(found.values()) == sorted(c for name, c in given_files.items() if "/._" not in f"/{name}")
    assert all(0 < len(step) < 170 and step.strip(".") for name in found for step in name.split("/"))


def test_attachments_of_the_same_name_stay_apart(files_in):
    mail = message({"a.pdf": BILL})
    mail.add_attachment(LETTER, "application", "pdf", filename="C:\\Scans\\a.pdf")
    assert files_in(mail.as_bytes()) == {"a.pdf": BILL, "a (2).pdf": LETTER}


@given(st.sampled_from(sorted(CONTAINERS)), st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255))))
@settings(max_examples=150)
def test_a_damaged_container_gives_documents_or_a_reason(unpacked, kind, changes):
    content = bytearray(CONTAINERS[kind])
    for place, value in changes:
        content[int(place * len(content))] = value
    contents = unpacked(bytes(content))
    assert all(member.path.is_file() for member in contents.members)
    assert contents.refusal is None or contents.refusal.endswith(".")
