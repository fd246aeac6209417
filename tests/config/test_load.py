import contextlib
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from pipelines.domain.errors import UsageError
from workers.config.file import ConfigFile
from workers.config.load import check_labels, load_settings, settings_from
from workers.config.settings import Settings

CLEAN = """\
inbox: s3://scans-inbox/
state: s3://scans-state/
review: s3://scans-review/
rejected: s3://scans-rejected/
routes:
  - when: {label: [invoice, büdget]}
    to: s3://finance/{label}/{yyyy}/{mm}/
  - to: s3://sorted/{label}/
"""


def file_of(content):
    return ConfigFile(Path("/site/scanroute.yaml"), content.encode() if isinstance(content, str) else content)


def load(content):
    return settings_from(file_of(content))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("s3://scans-inbox/", "S3://scans-inbox"),
        "---\n" + CLEAN + "model:\nmetrics:\n",
    ],
    ids=["mark", "utf-16", "crlf", "loose", "blanks"],
)
def test_a_config_as_people_save_it_means_the_same(saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            CLEAN + "target_precison: 0.9",
            "line 9: target_precison: there is no such setting; did you mean target_pre",
        ),
        (CLEAN + "target_precision: 95", "line 9: target_precision: this should be less than 1"),
        (CLEAN + "metrics:\n  port: many", "line 10: metrics.port:"),
        (
            CLEAN + "smtp: {url: smtps://host, form: a@b.org}",
            "smtp.form: there is no such setting; did you mean from?",
        ),
        (CLEAN + "inbox: s3://other/", "line 9: inbox is given twice"),
        (CLEAN + "time_zone: Berlin", "line 9: time_zone:"),
        (CLEAN + "limits:\n\tpages: 3", "indent with spaces"),
        (
            CLEAN.replace("{label: [", "{lable: ["),
            "line 6: routes[0].when.lable: there is no such setting; did",
        ),
        (CLEAN.replace("[invoice, büdget]", ""), "line 6: routes[0].when.label"),
        (CLEAN.replace("{mm}", "{month}"), "line 7: routes[0].to"),
        (
            CLEAN.replace("s3://sorted/", "s3://scans-inbox/done/"),
            "line 8: routes[1].to[0]: this lies inside the",
        ),
        (CLEAN.replace("s3://scans-state/", "s3://scans-inbox/state"), "line 2: state: this lies inside the"),
        (CLEAN.replace("s3://scans-review/", "s3:/scans-review"), "line 3: review: write a bucket as s3://"),
        (CLEAN.replace("state: s3://scans-state/\n", ""), "state: this must be given"),
        ("inbox: ./\n", "this lies inside the inbox"),
        (CLEAN.encode("cp1252"), "save it as UTF-8"),
        (CLEAN.replace("inbox: ", "inbox:\xa0"), "line 1 has a no-break space"),
        ("- a list", "line 1: expected settings"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_wrong_config_is_refused_with_its_key_and_line(content, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        load(content)


def test_a_label_that_the_model_lacks_is_refused_with_its_line():
    with pytest.raises(
        UsageError, match=r"line 6: routes\[0\].when.label\[1\]: the model has no label 'büdget'"
    ):
        check_labels(file_of(CLEAN), load(CLEAN), ["invoice", "budget"])


def test_a_label_cannot_lead_into_the_inbox():
    file = file_of("inbox: mail/invoice\nroutes: [{to: 'mail/{label}'}]")
    with pytest.raises(UsageError, match="inside the inbox"):
        check_labels(file, settings_from(file), ["invoice"])


def test_what_yaml_would_take_for_a_number_or_a_truth_stays_as_typed():
    (route,) = load("routes: [{when: {label: [no, 1.10], prefix: 0123}, to: out}]").routes
    assert (route.when.label, route.when.prefix) == (("no", "1.10"), ("0123",))


def test_one_value_can_stand_for_a_list():
    settings = load("ocr_languages: eng+deu\nseparators: CUT\nintake: {ignore: '*.log'}")
    assert (settings.ocr_languages, settings.separators) == (("eng", "deu"), ("CUT",))
    assert {"*.log", ".DS_Store"} < set(settings.intake.ignore)


def test_relative_paths_start_at_the_config():
    settings = load("inbox: in\nmodel: models/mine")
    assert (settings.inbox, settings.model) == ("/site/in/", Path("/site/models/mine"))
    assert settings.state == "/site/scanroute-data/state/"


def test_variables_override_the_file_and_are_named_when_wrong(monkeypatch):
    monkeypatch.setenv("SCANROUTE_METRICS__PORT", "9200")
    monkeypatch.setenv("SCANROUTE_OCR_LANGUAGES", "[eng, deu]")
    monkeypatch.setenv("SCANROUTE_METRICS_PORT", "tcp://made-by-kubernetes")
    settings = load("metrics: {host: localhost, port: 1}")
    assert (settings.metrics.host, settings.metrics.port) == ("localhost", 9200)
    assert settings.ocr_languages == ("eng", "deu")
    monkeypatch.setenv("SCANROUTE_METRICS__PORT", "many")
    with pytest.raises(UsageError, match="SCANROUTE_METRICS__PORT"):
        load("")


@pytest.mark.parametrize("text", ["{abc", "[1, 2]", "{a: b}" + "x" * 20])
def test_a_variable_for_a_secret_is_text_whatever_it_starts_with(monkeypatch, text):
    for name in ("MAILBOXES__POST__PASSWORD", "NOTIFY__SECRET"):
        monkeypatch.setenv(f"SCANROUTE_{name}", text)
    settings = load("mailboxes: {post: {url: 'imaps://a@127.0.0.1'}}")
    secrets = (settings.mailboxes["post"].password, settings.notify.secret)
    assert [secret.get_secret_value() for secret in secrets] == [text, text]


@pytest.mark.parametrize(
    "line", ["broker: http://:hunter2@host", "broker: 'redis://:hunter2@host", "brokr: hunter2"]
)
def test_no_message_quotes_a_secret(line):
    with pytest.raises(UsageError) as refusal:
        load(line)
    assert "hunter2" not in str(refusal.value)


def test_a_named_config_must_exist(tmp_path):
    with pytest.raises(UsageError, match="No such file"):
        load_settings(tmp_path / "missing.yaml")


KEYS = st.sampled_from([*Settings.model_fields, "to", "when", "label", "port", "any", "words"])
SCALARS = (
    st.none()
    | st.integers()
    | st.text(max_size=8)
    | st.sampled_from(["s3://abc/{label}", "~x", "\0", "s3://"])
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2)
)


@given(st.binary(max_size=40) | st.dictionaries(KEYS, VALUES, max_size=3).map(yaml.safe_dump))
def test_any_config_is_taken_or_refused_in_words(content):
    with contextlib.suppress(UsageError):
        assert load(content).inbox.endswith("/")
