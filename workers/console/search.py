"""Finds documents by words and facets."""

from datetime import date, datetime, time, timedelta, tzinfo
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, StringConstraints

from pipelines.domain.record import Outcome
from workers.config.settings import Settings
from workers.console.index.field_terms import field_condition
from workers.console.index.snippets import finder, snippet
from workers.console.index.spellings import typed_spellings
from workers.console.index.summary import DocumentSummary
from workers.console.index.terms import Status, all_of, holding, search_terms, tagged
from workers.console.index.view import FIRST_ROW, LAST_ROW, MOST_COUNTED, IndexView, RowRange

# A form sends its empty fields too.
Blank = BeforeValidator(lambda value: value or None)
Day = Annotated[Annotated[date, Field(gt=date.min, lt=date.max)] | None, Blank]


class SearchQuery(BaseModel):
    q: str = Field("", max_length=500, description='Words, or "a phrase", in the name, address or text')
    label: str = ""
    outcome: Annotated[Outcome | None, Blank] = None
    destination: str = Field("", description="A value of the facet")
    standing: Annotated[Status | None, Blank] = None
    created: str = Field(
        "", pattern=r"^(\d{4}(-\d\d){0,2})?$", description="Of its origin: 2019, 2019-04 or a day"
    )
    field: list[Annotated[str, StringConstraints(max_length=300)]] = Field(
        [], max_length=10, description="Such as total>1000, date<=2026-03-31 or issuer=acme"
    )
    container: str = Field("", description="The id of the e-mail, ZIP file or portfolio")
    after: Annotated[AwareDatetime | None, Blank] = Field(None, description="A moment, in place of `since`")
    since: Day = None
    until: Day = None
    dated: Literal["upload", "document"] = Field("upload", description="Whose date `since` and `until` mean")
    before: int | None = Field(None, gt=FIRST_ROW, le=LAST_ROW, description="`next` of the page before")
    limit: int = Field(50, ge=1, le=500)

    def rows(self, zone: tzinfo) -> RowRange:
        if self.dated == "document":
            return RowRange.between(self.after)
        start = datetime.combine(self.since, time(), zone) if self.since else self.after
        end = datetime.combine(self.until + timedelta(1), time(), zone) if self.until else None
        return RowRange.between(start, end)

    def takes_beginnings(self, view: IndexView) -> bool:
        """Where whole words find nothing, they are taken as the beginnings of words."""
        return bool(self.q.strip()) and not view.rows(holding(self.q), most=1)

    def condition(self, settings: Settings, *, as_beginnings: bool) -> str:
        ends = ((">=", self.since), ("<=", self.until)) if self.dated == "document" else ()
        filters = [*self.field, *(f"date{operator}{day}" for operator, day in ends if day)]
        return all_of(
            holding(self.q, as_beginnings=as_beginnings),
            tagged("label", self.label) if self.label else "",
            tagged("outcome", self.outcome) if self.outcome else "",
            tagged("root", self.destination) if self.destination else "",
            tagged("created", self.created) if self.created else "",
            tagged("container", self.container) if self.container else "",
            tagged("is", self.standing) if self.standing else "",
            *(field_condition(settings, typed) for typed in filters if typed),
        )


class SearchHit(BaseModel):
    document: DocumentSummary
    snippet: str | None = Field(description="The words that were found lie between U+0002 and U+0003")


class SearchResults(BaseModel):
    hits: list[SearchHit]
    next: str | None
    count: int
    more: bool = Field(description="Counting has stopped: `count` and `facets` are of the newest matches")
    facets: dict[str, dict[str, int]]
    unread: int = Field(description="Not read in full yet, and so not found by every word")


def search(view: IndexView, query: SearchQuery, settings: Settings) -> SearchResults:
    span, as_beginnings = query.rows(settings.time_zone), query.takes_beginnings(view)
    condition = query.condition(settings, as_beginnings=as_beginnings)
    counted = view.rows(condition, span, most=MOST_COUNTED + 1)
    rows = counted[: query.limit + 1]
    if query.before is not None:
        rows = view.rows(
            condition, RowRange(span.first, min(span.last, query.before - 1)), most=query.limit + 1
        )
    shown = rows[: query.limit]
    snippets, summaries = _snippets(view, query.q, shown, as_beginnings=as_beginnings), view.by_row(shown)
    return SearchResults(
        hits=[SearchHit(document=summary, snippet=snippets.get(n)) for n, summary in summaries.items()],
        next=str(shown[-1]) if len(rows) > len(shown) else None,
        count=min(len(counted), MOST_COUNTED),
        more=len(counted) > MOST_COUNTED,
        facets={
            name: dict(tally.most_common()) for name, tally in view.tally(counted[:MOST_COUNTED]).items()
        },
        unread=view.count(tagged("is", Status.UNREAD)),
    )


def _snippets(view: IndexView, typed: str, rows: list[int], *, as_beginnings: bool) -> dict[int, str]:
    spellings = [spelling for term in search_terms(typed) for spelling in typed_spellings(term.strip('"'))]
    if not spellings:
        return {}
    found = finder(spellings, as_beginnings=as_beginnings)
    return {n: snippet(text, found) for n, text in view.texts(rows).items()}
