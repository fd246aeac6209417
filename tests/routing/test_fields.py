from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import FieldValue
from pipelines.domain.record import Mail, Record
from pipelines.routing.choice import (
    apply_routes,
    fields_in_doubt,
    needs_fields,
    possible_routes,
    route_by_hand,
)
from pipelines.routing.duplicates import as_duplicate, compared, invoice_keys, without_comparison
from pipelines.routing.route import Route
from pipelines.routing.templates import path_value, render
from workers.config.load import load_settings

ENTITIES = """name,aliases,code
Nordlicht UK Ltd,Nordlicht Britain,uk
Nordlicht Maschinenbau GmbH,,de
Weiß & Söhne OHG,,ws
Acme GmbH,,a1
Acme AG,,a2
"""
STAFF = "name\nJürgen Müller\nAnna Meier\n"


def field(value, sure=True, source="text", **more):
    return FieldValue(value=value, sure=sure, confidence=0.9, source=source, **more)


def record(label="invoice", outcome="routed", mail=None, **values):
    fields = {name: field(value) if isinstance(value, str) else value for name, value in values.items()}
    facts = {"id": "a", "source": "a.pdf", "sha256": "0", "reason": "Sure.", "confidence": 0.99, "pages": 1}
    return Record(**facts, label=label, outcome=outcome, fields=fields, mail=mail)


@pytest.fixture
def load(tmp_path):
    (tmp_path / "entities.csv").write_text(ENTITIES)
    (tmp_path / "staff.csv").write_text(STAFF)

    def load(*routes, more=""):
        head = (
            "lists: {entities: entities.csv, staff: staff.csv}\nfields: {policy: {after: policy}}\nroutes:\n"
        )
        (tmp_path / "scanroute.yaml").write_text(more + head + "".join(f"  - {route}\n" for route in routes))
        return load_settings(tmp_path / "scanroute.yaml")

    return load


def fate(config, document):
    """The folder that it goes to, or `review`."""
    settled, route = apply_routes(config.routes, document, "a.pdf", "")
    if route is None:
        return settled.outcome
    return render(route.to[0], settled.label, date(2026, 1, 2), settled.matched.path_values)


@pytest.mark.parametrize(
    ("condition", "values", "expected"),
    [
        ("total: {above: 10000}", {"total": "10000.01"}, "yes/"),
        ("total: {above: 10000}", {"total": "10000.00"}, "rest/"),
        ("total: {above: 10000}", {"total": "9999.00"}, "rest/"),
        ("total: {above: 10000}", {"total": "-20000.00"}, "rest/"),
        ("total: {at_least: 5, at_most: 5}", {"total": "5.00"}, "yes/"),
        ("total: {below: 0}", {"total": "-5.00"}, "yes/"),
        ("total: 5", {"total": "5.00"}, "yes/"),
        ("date: {below: 2026-01-01}", {"date": "2025-12-31"}, "yes/"),
        ("date: {below: 2026-01-01}", {"date": "2026-01-01"}, "rest/"),
        ("currency: [eur, CHF]", {"currency": "EUR"}, "yes/"),
        ("iban: DE89 3704 0044 0532 0130 00", {"iban": "DE89370400440532013000"}, "yes/"),
        ("policy: 'KV-*'", {"policy": "KV-17"}, "yes/"),
        ("issuer: Weiss und Soehne", {"issuer": "Weiß & Söhne OHG"}, "yes/"),
        ("total: {above: 10000}", {}, "review"),
        ("total: {above: 10000}", {"total": field("5.00", sure=False)}, "review"),
        ("total: {above: 10000}", {"total": field("", source="person")}, "rest/"),
        ("total: {above: 10000}, currency: EUR", {"total": "20000.00"}, "review"),
        ("total: {above: 10000}, currency: EUR", {"total": "5.00"}, "rest/"),
    ],
)
def test_a_rule_takes_passes_or_waits(load, condition, values, expected):
    config = load(f"{{when: {{fields: {{{condition}}}}}, to: 'yes'}}", "{to: rest}")
    assert fate(config, record(**values)) == expected


@pytest.mark.parametrize(
    ("recipient", "expected"),
    [
        (field("NORDLICHT UK LIMITED"), "co/uk/Nordlicht UK Ltd/"),
        (field("Nordlicht Britain"), "co/uk/Nordlicht UK Ltd/"),
        (field("Nord1icht Maschinenbau GrnbH"), "co/de/Nordlicht Maschinenbau GmbH/"),
        (field("NordlichtMaschinenbau"), "co/de/Nordlicht Maschinenbau GmbH/"),
        (field("Nordlicht Maschinenbeu GmbH"), "co/de/Nordlicht Maschinenbau GmbH/"),
        (field("Weiss + Soehne"), "co/ws/Weiß & Söhne OHG/"),
        (field("Acme AG"), "co/a2/Acme AG/"),
        (field("Acme GmbH", names=("Herrn Dr. Jiirgen Miiller",)), "staff/Jürgen Müller/"),
        (field("Mueller, Juergen"), "staff/Jürgen Müller/"),
        (field("Oakridge Tools plc"), "rest/"),
        (field("Acme"), "review"),
        (field("Nordlicht"), "review"),
        (field("Nordlicht US Ltd"), "review"),
        (field("Nordlicht UK Inc."), "review"),
        (field("Anna Maier"), "review"),
        (field("Anna Maier", source="person"), "rest/"),
        (field("Nordlicht UK Ltd", sure=False), "review"),
    ],
)
def test_lists_forgive_print_but_never_guess(load, recipient, expected):
    config = load(
        "{when: {fields: {recipient: {in: staff}}}, to: 'staff/{recipient}'}",
        "{when: {fields: {recipient: {in: entities}}}, to: 'co/{recipient.code}/{recipient}'}",
        "{to: rest}",
    )
    assert fate(config, record(recipient=recipient)) == expected


def test_a_path_waits_for_its_field_and_the_reason_quotes_nothing(load):
    config = load("{name: filed, to: 'by/{issuer}/{date.yyyy}'}", "{to: rest}")
    assert fate(config, record(issuer="Acme Inc.", date="2024-05-06")) == "by/Acme Inc/2024/"
    waiting, _ = apply_routes(config.routes, record(issuer=field("Secret Ltd", sure=False)), "a.pdf", "")
    assert waiting.outcome == "review"
    assert waiting.reason == (
        "The rule 'filed' depends on the field issuer, which is not sure, "
        "and on the field date, which was not found. Sure."
    )
    assert fields_in_doubt(config.routes, waiting, "a.pdf", "") == ["issuer", "date"]
    assert possible_routes(config.routes, waiting, "a.pdf", "") == ["filed", "route 2"]


def test_a_person_may_skip_a_routes_conditions_but_not_its_path(load):
    routes = load("{name: big, when: {fields: {total: {above: 9}}}, to: 'by/{issuer}'}").routes
    sent, _ = route_by_hand(routes, "big", record(outcome="review", issuer="Acme"))
    assert (sent.outcome, sent.matched.path_values) == ("routed", {"issuer": "Acme"})
    with pytest.raises(UsageError, match="files by the field issuer"):
        route_by_hand(routes, "big", record())


@pytest.mark.parametrize(
    ("negated", "values", "expected"),
    [
        ("{fields: {currency: EUR}}", {"currency": "USD"}, "yes/"),
        ("{fields: {currency: EUR}}", {"currency": "EUR"}, "rest/"),
        ("{fields: {currency: EUR}}", {"currency": field("USD", sure=False)}, "review"),
        ("{fields: {currency: EUR}}", {}, "review"),
        ("{fields: {currency: EUR, total: {above: 5}}}", {"currency": "USD"}, "yes/"),
        ("{fields: {currency: EUR, total: {above: 5}}}", {"currency": "EUR"}, "review"),
        ("{label: memo, fields: {currency: EUR}}", {}, "yes/"),
        ("[{label: invoice}, {fields: {currency: EUR}}]", {}, "rest/"),
        ("{not: {fields: {currency: EUR}}}", {"currency": "EUR"}, "yes/"),
        ("{not: {fields: {currency: EUR}}}", {}, "review"),
        ("{fields: {recipient: {in: staff}}}", {"recipient": "Anna Meier"}, "rest/"),
        ("{fields: {recipient: {in: staff}}}", {"recipient": "Zoe Quint"}, "yes/"),
    ],
)
def test_not_turns_a_condition_round_and_leaves_doubt_as_it_is(load, negated, values, expected):
    config = load(f"{{when: {{not: {negated}}}, to: yes}}", "{to: rest}")
    assert fate(config, record(**values)) == expected


def test_a_misread_word_is_a_doubt_under_not_too(load):
    routes = load("{when: {not: {words: subpoena}}, to: general}").routes
    waiting, _ = apply_routes(routes, record(), "", "This subpaena is", doubtful_words=["subpaena"])
    assert waiting.outcome == "review" and "'subpoena'" in waiting.reason


def test_a_wrong_field_under_not_is_refused_with_its_line(load):
    with pytest.raises(UsageError, match=r"line 4.*did you mean 'currency'"):
        load("{when: {not: {fields: {curency: EUR}}}, to: yes}")


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])  # never on the same day
@pytest.mark.parametrize(
    ("condition", "fitting", "unfitting"),
    [
        ("{at_most: today+14}", 14, 15),
        ("{below: today}", -1, 0),
        ("{at_least: Today - 30, at_most: 2999-01-01}", -30, -31),
        ("today+1", 1, 0),
    ],
)
def test_a_date_is_compared_with_today_in_the_time_zone(load, zone, condition, fitting, unfitting):
    rule = f"{{when: {{fields: {{deadline: {condition}}}}}, to: yes}}"
    config = load(rule, "{to: rest}", more=f"time_zone: {zone}\n")
    today = datetime.now(ZoneInfo(zone)).date()
    fates = [fate(config, record(deadline=str(today + timedelta(days)))) for days in (fitting, unfitting)]
    assert fates == ["yes/", "rest/"]


def test_a_doubtful_reading_does_not_fall_through_to_the_next_route(load):
    routes = load("{name: legal, when: {words: subpoena}, to: legal}", "{to: rest}").routes
    waiting, route = apply_routes(routes, record(), "", "This subpaena is", doubtful_words=["subpaena"])
    assert (waiting.outcome, route) == ("review", None)
    assert waiting.reason.startswith("The rule 'legal' depends on 'subpoena', which could not be read")
    assert (
        apply_routes(routes, record(), "", "This parcel is", doubtful_words=["parcel"])[0].rule == "route 2"
    )


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.sampled_from('./\\ \0\n:*"{}~é\u202e') | st.characters(), max_size=300))
def test_any_value_is_one_harmless_step(value):
    step = path_value("issuer", {"issuer": field(value)})
    assert render("out/{issuer}/x/", None, date.min, {"issuer": step}).split("/") == ["out", step, "x", ""]
    assert step.isprintable() and step[0] not in ". " and step[-1] not in ". " and len(step.encode()) <= 80
    assert not set(step) & set('\\<>:"|?*')


def test_a_lists_name_does_not_end_a_folder_in_a_dot():
    listed = field("Acme").model_copy(update={"entry": {"name": "Acme S.r.l."}})
    assert path_value("issuer", {"issuer": listed}) == "Acme S.r.l"


def test_values_and_words_leave_only_where_the_route_asks(load):
    config = load("{when: {label: invoice, words: [overdue, lawyer]}, to: 'by/{issuer}', include: words}")
    settled, _ = apply_routes(config.routes, record(issuer="Secret Ltd"), "a.pdf", "It is OVERDUE")
    assert (settled.matched.conditions, settled.matched.words) == (("label", "words"), ("overdue",))
    for include, shown in (((), []), (["words"], ["overdue"]), (["fields"], ["Secret"])):
        written = settled.quoting(include).model_dump_json()
        assert [word for word in ("overdue", "Secret") if word in written] == shown
    assert settled.masked("/srv/by/Secret Ltd/a.pdf") == "/srv/by/{issuer}/a.pdf"


def test_fields_are_read_only_for_documents_that_need_them(load):
    routes = load("{when: {label: memo}, to: m}", "{when: {label: [memo, form]}, to: 'f/{issuer}'}").routes
    assert [needs_fields(routes, record(label), "") for label in ("memo", "form", "invoice")] == [0, 1, 0]
    assert needs_fields(routes, record("memo", "review"), "")
    routes = load("{when: {duplicate: true}, to: twice}").routes
    assert [needs_fields(routes, record(label), "") for label in ("memo", "invoice")] == [False, True]


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ("{to: 'a/{lable}'}", "{lable} is not known; did you mean 'label'?"),
        ("{to: 'a/{issuer.code}'}", "is a column of a list"),
        ("{when: {fields: {issuer: {in: staff}}}, to: 'a/{issuer.code}'}", "has no column 'code'"),
        ("{when: {fields: {totl: 5}}, to: a}", "did you mean 'total'?"),
        ("{when: {fields: {total: {above: 10.000}}}, to: a}", "write an amount as 10000"),
        ("{when: {fields: {total: {above: 2026-01-01}}}, to: a}", "write an amount as 10000"),
        ("{when: {fields: {total: {above: 9, below: 1}}}, to: a}", "no value lies between"),
        ("{when: {fields: {issuer: {above: 1}}}, to: a}", "only an amount or a date"),
        ("{when: {fields: {issuer: {in: firms}}}, to: a}", "there is no list 'firms'"),
        ("{when: {fields: {currency: €}}, to: a}", "such as EUR"),
        ("{when: {fields: {total: }}, to: a}", "fields.total"),
        ("{when: {fields: {}}, to: a}", "at least 1"),
        ("{to: 'scanroute-data/{issuer}'}", "could lead into `inbox`"),
    ],
)
def test_a_wrong_rule_is_refused_at_start_up(load, route, message):
    with pytest.raises(UsageError, match="line 4") as refusal:
        load(route)
    assert message in str(refusal.value)


def test_the_version_of_the_config_follows_routes_and_lists(load, tmp_path):
    def version(route):
        return load(route).version

    first = version("{to: a}")
    assert first == version("{to: a}") != version("{to: b}")
    (tmp_path / "staff.csv").write_text(STAFF + "Eva Lang\n")
    assert version("{to: a}") != first


@pytest.mark.parametrize(
    ("when", "taken"),
    [
        ({"sender": "*@Example.com"}, True),
        ({"sender": "*@example.org"}, False),
        ({"mailbox": ["post", "invoices"]}, True),
        ({"mailbox": "post"}, False),
        ({"subject": "reminder"}, True),
        ({"subject": "remind"}, False),
    ],
)
def test_rules_on_mail(when, taken):
    mail = Mail(sender="billing@example.com", subject="Re: Second REMINDER", mailbox="invoices")
    routes = [Route(when=when, to="out")]
    assert bool(apply_routes(routes, record(mail=mail), "", "")[1]) == taken
    assert apply_routes(routes, record(), "", "")[1] is None


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"issuer": "WEISS UND SOEHNE", "number": "RE 17"}, "twice/"),
        ({"issuer": field("Weiß & Söhne", sure=False)}, "twice/"),
        ({"date": "2027-01-02"}, "review"),
        ({"total": "7.00"}, "review"),
        ({"issuer": field("Weiß & Söhne", sure=False), "date": "2026-02-02"}, "new/"),
        ({"number": "RE-18"}, "new/"),
        ({"issuer": "Acme GmbH"}, "new/"),
        ({"total": "-5.00"}, "new/"),
        ({"label": "reminder"}, "new/"),
    ],
)
def test_a_duplicate_agrees_in_date_and_total_and_a_repeated_number_waits(load, changes, expected):
    first = {"issuer": "Weiß & Söhne OHG", "number": "RE-17", "total": "5.00", "date": "2026-01-02"}
    second, config = record(**first | changes), load("{when: {duplicate: true}, to: twice}", "{to: new}")
    marked = compared(
        second, {key: "b1" for key in invoice_keys(second) if key in invoice_keys(record(**first))}
    )
    assert fate(config, marked) == expected
    assert fate(config, marked.model_copy(update={"decided_by": "kim"})) == expected.replace("review", "new/")
    assert without_comparison(marked) == second


def test_a_duplicate_keeps_its_reason_on_a_route_that_always_applies():
    routes = [Route(when={"duplicate": True}, to="twice", always=True)]
    settled, _ = apply_routes(routes, as_duplicate(record(outcome="review"), "b1"), "", "")
    assert settled.outcome == "routed" and settled.reason.endswith("the same issuer and number as b1.")


SUPPLIERS = """name,vendor_no,IBAN,VAT number
Acme GmbH,K1,DE63 7002 0270 0015 8392 04;DE38400501500034018827,DE814927366
Acme GmbH,K2,,DE126938474
Beta Ltd,K3,,
"""


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("iban", "DE38400501500034018827", "K1/"),
        ("iban", "DE05260500010056012349", "rest/"),
        ("vat_id", "DE126938474", "K2/"),
    ],
)
def test_an_iban_or_a_vat_id_is_looked_up_in_its_own_column(load, tmp_path, name, value, expected):
    (tmp_path / "staff.csv").write_text(SUPPLIERS)
    config = load(
        f"{{when: {{fields: {{{name}: {{in: staff}}}}}}, to: 'by/{{{name}.vendor_no}}'}}", "{to: by/rest}"
    )
    assert fate(config, record(**{name: value})) == f"by/{expected}"


@pytest.mark.parametrize(
    ("issuer", "expected"),
    [
        (field("BETA LIMITED", source="person"), "erp/K3/"),
        (field("Acme GmbH", entry={"name": "Acme GmbH", "vat_id": "DE126938474"}), "erp/K2/"),
        (field("Acme GmbH"), "review"),
        (field("Oakridge Tools plc"), "review"),
    ],
)
def test_a_path_takes_a_column_of_a_partys_row(load, tmp_path, issuer, expected):
    (tmp_path / "staff.csv").write_text(SUPPLIERS)
    config = load("{to: 'erp/{issuer.vendor_no}'}", more="parties: {issuer: staff}\n")
    assert fate(config, record(issuer=issuer)) == expected


def test_a_party_needs_a_list(load):
    with pytest.raises(UsageError, match="there is no list 'firms'"):
        load("{to: a}", more="parties: {issuer: firms}\n")
