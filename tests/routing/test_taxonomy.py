import pytest

from pipelines.classifier.parents import sure_parent
from pipelines.domain.errors import UsageError
from pipelines.domain.options import Options
from pipelines.domain.prediction import Prediction
from pipelines.domain.record import Guess, PageExplanation, Record
from pipelines.routing.choice import choose_route
from pipelines.routing.route import label_problems
from workers.config.load import load_settings

LABELS = ("invoice", "budget", "news_article", "memo")
CONFIG = """
taxonomy:
  classes:
    invoice: {parent: finance, synonyms: bill}
    budget: {parent: finance}
  skos: records.ttl
routes:
  - {when: {label: finance}, to: "s3://acme-{label}/"}
  - {when: {label: press}, to: press}
"""
SKOS = """
@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:example:> .
:all s:prefLabel "Record" ; s:narrower :money, :press, :memo .
:money s:prefLabel "Money matters" ; s:altLabel "Finance" .
:bill s:prefLabel "Rechnung"@de, "Bill"@en ; s:broader :money .
:press s:prefLabel "Press" .
:news s:prefLabel "News article" ; s:broader :press .
:memo s:prefLabel "Memo" .
:budget s:prefLabel "Budget" ; s:broader :press .
"""


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "scanroute.yaml").write_text(CONFIG)
    (tmp_path / "records.ttl").write_text(SKOS, "utf-8-sig")
    return load_settings(tmp_path / "scanroute.yaml")


def unsure(vetoed=False, **confidences):
    guesses = [Guess(label=label, confidence=confidence) for label, confidence in confidences.items()]
    seen = PageExplanation(page=1)
    return Prediction(guesses=guesses, sure=False, vetoed=vetoed, reason="", explanation=seen, wants=None)


def test_whatever_takes_letters_takes_the_kinds_of_letter_too():
    taxonomy = Options(
        taxonomy={"classes": {"letter": {"parent": "post"}, "complaint": {"parent": "service"}}}
    ).taxonomy
    assert all(taxonomy.covers(name, "complaint") for name in ("letter", "post", "service"))
    assert Options().taxonomy.covers("letter", "legal_letter")
    assert not Options().taxonomy.covers("legal_letter", "letter")


def test_vocabularies_merge_by_names_and_synonyms_and_keep_what_only_one_has(settings):
    tree = settings.taxonomy.tree
    assert [concept.name for concept in tree.find("Rechnung").lineage()] == ["invoice", "finance", "Record"]
    assert tree.find("news_article").parent.name == "Press"
    assert ("rechnung", "invoice") in settings.taxonomy.synonym_pairs()


def test_a_conflict_is_listed_and_the_earlier_vocabulary_stands(settings):
    assert settings.taxonomy.tree.conflicts == ["records.ttl puts budget under Press; it stays under finance"]


def test_a_circle_and_a_shared_synonym_are_conflicts():
    classes = {"a": {"parent": "b", "synonyms": "x"}, "b": {"parent": "a", "synonyms": "x"}}
    tree = Options(taxonomy={"classes": classes}).taxonomy.tree
    assert (len(tree.concepts), len(tree.conflicts), tree.find("b").parent) == (2, 2, None)


@pytest.mark.parametrize(
    ("label", "rule"),
    [("budget", "route 1"), ("finance", "route 1"), ("news_article", "route 2"), ("memo", None)],
)
def test_a_rule_on_a_parent_takes_its_children(settings, label, rule):
    record = Record(id="a", source="a", sha256="0", outcome="routed", reason="", label=label)
    choice = choose_route(settings.routes, record, "a", "")
    assert (choice and choice.name) == rule


def test_a_parent_is_a_known_label_with_a_bucket_of_its_own(settings):
    assert not list(label_problems(settings.routes, LABELS))
    assert len(list(label_problems(settings.routes, ["invoice", "memo"]))) == 1
    buckets = {root for root in settings.destination_roots(LABELS) if root.startswith("s3")}
    assert buckets == {"s3://acme-invoice/", "s3://acme-budget/", "s3://acme-finance/"}


def test_a_page_that_is_unsure_between_siblings_is_surely_their_parent(settings):
    parent = sure_parent(unsure(invoice=0.5, budget=0.46, memo=0.04), LABELS, settings)
    assert (parent.label, parent.sure, parent.confidence) == ("finance", True, pytest.approx(0.96))


def test_a_parent_is_held_to_the_target_and_is_never_the_root_of_everything(settings):
    assert sure_parent(unsure(invoice=0.5, budget=0.4, memo=0.1), LABELS, settings) is None
    strict = settings.model_copy(update={"class_precision": {"invoice": 0.99}})
    assert sure_parent(unsure(invoice=0.5, budget=0.46), LABELS, strict) is None


def test_a_page_of_an_unknown_kind_gets_no_parent(settings):
    assert sure_parent(unsure(vetoed=True, invoice=0.5, budget=0.5), LABELS, settings) is None


@pytest.mark.parametrize("content", [None, "this is not Turtle", ""])
def test_a_wrong_skos_file_is_named_with_the_configs_line(tmp_path, content):
    (tmp_path / "scanroute.yaml").write_text(CONFIG)
    if content is not None:
        (tmp_path / "records.ttl").write_text(content)
    with pytest.raises(UsageError, match=r"line \d: taxonomy: .*records.ttl"):
        load_settings(tmp_path / "scanroute.yaml")
