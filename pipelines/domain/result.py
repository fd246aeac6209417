from pipelines.domain.frozen import Frozen
from pipelines.domain.record import Record
from pipelines.domain.text import PageText


class DocumentResult(Frozen):
    """The decision on one part. Its outcome says whether the label is sure; no route is applied yet."""

    record: Record
    text: str = ""  # what was read, with a form feed between pages
    doubtful_words: tuple[str, ...] = ()  # those of the text that OCR may have misread
    fully_read: bool = False  # the text is that of every page, whole
    simhash: str = ""  # of the page that speaks for it
    held: bool = False  # needs a person for another reason than its label, so no route may take it
    pages: dict[int, PageText] = {}  # noqa: RUF012 - those that the fields were read from, if they were asked for

    @property
    def has_text_and_fields(self) -> bool:
        """Whether reading it in full would add nothing."""
        return not self.record.pages or (self.fully_read and self.record.fields is not None)
