import csv
import io
import re
import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pipelines.domain.record import Mail, Origin, Outcome
from tests.support.console import ConsoleSite
from workers.config.settings import Settings
from workers.console.index import view
from workers.console.index.store import SearchIndex, discard_if_stale
from workers.console.index.terms import Status, tagged
from workers.console.index.updater import IndexUpdater
from workers.console.index.view import IndexView
from workers.console.search import SearchQuery, search
from workers.console.spreadsheet import csv_of

TODAY = datetime.now(UTC).date()


SETTINGS = Settings.model_construct()


def indexed(site, spot_check=0):
    site.configure(console={"spot_check": spot_check})
    path, settings = site.folder / "index.sqlite", site.settings
    discard_if_stale(path, settings)
    index = SearchIndex(path, settings)
    IndexUpdater(index, site.state, lambda: None, lambda damaged: damaged).reconcile()
    return closing(index)


def names(index, **query):
    return [hit.document.name for hit in search(IndexView(index), SearchQuery(**query), SETTINGS).hits]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    site = ConsoleSite(tmp_path_factory.mktemp("index"))
    origin = Origin(address="https://papers.example/bees.pdf", created_at=datetime(2019, 4, 2, tzinfo=UTC))
    site.seed("scan_0012.pdf", Outcome.ROUTED, "invoice", text="Total amount due at Müller's")
    site.seed("post/Re\u0301sume\u0301.tif", label="resume", text="amount of total experience")
    mail = Mail(sender_name="Kim Okafor", forwarded_as=["lee@example.org Fwd: hives"], note="Honey")
    site.seed("bees.pdf", Outcome.ROUTED, "letter", origin=origin, mail=mail)
    with indexed(site) as index:
        yield index


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "scan_0012.pdf"}, "s"),
        ({"q": "résumé"}, "R"),
        ({"q": "TOTAL amount"}, "Rs"),
        ({"q": '"total amount"'}, "s"),
        ({"q": "muller"}, "s"),
        ({"q": "experi"}, "R"),
        ({"q": "okafor"}, "b"),
        ({"q": "hives"}, "b"),
        ({"q": "honey"}, "b"),
        ({"q": "total OR bees"}, ""),
        ({"q": "total", "label": "resume"}, "R"),
        ({"outcome": "routed"}, "bs"),
        ({"q": "papers.example", "created": "2019-04"}, "b"),
        ({"created": "2020"}, ""),
        ({"since": TODAY - timedelta(1), "until": TODAY + timedelta(1)}, "bRs"),
        ({"until": TODAY - timedelta(2)}, ""),
        ({"since": "", "outcome": ""}, "bRs"),
    ],
)
def test_documents_are_found_as_people_type_newest_first(index, query, found):
    assert "".join(name[0] for name in names(index, **query)) == found


@given(st.text(st.sampled_from('"*(){}:^+-,. \x00ab') | st.characters(codec="utf-8"), max_size=30))
@example('tags: NEAR("')
def test_whatever_is_typed_is_words_and_cannot_lift_a_filter(index, typed):
    assert set(names(index, q=typed, label="invoice")) <= {"scan_0012.pdf"}


def test_facets_count_the_matches_and_pages_follow_on(index):
    first = search(IndexView(index, ""), SearchQuery(limit=2), SETTINGS)
    assert (first.count, first.unread, first.facets["outcome"]) == (3, 3, {"routed": 2, "review": 1})
    assert names(index, before=first.next) == ["scan_0012.pdf"]
    assert names(index, destination=next(iter(first.facets["destination"]))) == ["bees.pdf", "scan_0012.pdf"]


@given(st.text(st.sampled_from('=+-@;,"\t\r\n a'), min_size=1, max_size=8))
def test_no_cell_of_an_export_starts_a_formula_whichever_the_separator(index, key):
    (summary,) = IndexView(index, "").listing("", most=1)
    text = "".join(csv_of([[summary.model_copy(update={"key": key})]], SETTINGS, lambda _: ()))
    for separator in ",;":
        cells = [
            cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row
        ]
        assert not any(re.match(r"\s*[=+\-@]", cell) for cell in cells)


def test_a_damaged_index_is_built_again_and_forgets_what_state_has_lost(tmp_path):
    site = ConsoleSite(tmp_path)
    site.seed("a.pdf", text="xylophone")
    (tmp_path / "index.sqlite").write_bytes(b"damaged" * 1000)
    with indexed(site) as index:
        assert names(index) == ["a.pdf"]
    shutil.rmtree(site.data)
    with indexed(site) as index:
        assert names(index) == []
        index.scrub()
        assert not any(b"xylophone" in path.read_bytes() for path in tmp_path.glob("index.sqlite*"))


def test_the_share_of_spot_checks_is_the_one_asked_for(tmp_path):
    site = ConsoleSite(tmp_path)
    for number in range(60):
        site.seed(f"{number}.pdf", Outcome.ROUTED)
    for share, least, most in ((0, 0, 0), (0.5, 8, 52), (1, 60, 60)):
        with indexed(site, share) as index:
            assert least <= IndexView(index, "").count(tagged("is", Status.UNCHECKED)) <= most


def test_similar_documents_come_closest_first_and_only_from_what_one_may_see(tmp_path):
    site, apart = ConsoleSite(tmp_path), {"own": 0, "far": view.MOST_BITS_APART + 1, "near": 9, "nearest": 2}
    decisions = [site.state.latest(site.seed(name, label=name)) for name in apart]
    with closing(SearchIndex(tmp_path / "index.sqlite", SETTINGS)) as index:
        index.put(
            d.model_copy(update={"simhashes": {d.upload.id: f"{2 ** apart[d.upload.key] - 1:064x}"}})
            for d in decisions
        )
        for visible, names in (("", ["nearest", "near"]), (tagged("label", "near"), ["near"])):
            assert [
                s.key for s in IndexView(index, visible).similar(decisions[0].upload.id, "0" * 64, 6)
            ] == names
