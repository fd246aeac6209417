"""`scanroute.Client`: a running fleet, through its console's HTTP API."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from http import HTTPStatus
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from pipelines.domain.errors import ScanrouteError, UsageError
from pipelines.domain.record import Record
from workers.runtime.classifier import Source, checked_bytes

POLL_SECONDS = 0.2
PAGE_SIZE = 100


class _Unavailable(ScanrouteError):
    """The same request may succeed in a moment."""


class Client:
    """`url` is the console's address. With sign-in, `token` is one of the config's `console.tokens`.

    A request that the console refuses raises UsageError, and any other failure ScanrouteError.
    """

    def __init__(self, url: str = "http://127.0.0.1:8080", token: str | None = None) -> None:
        import httpx2

        headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        self._http = httpx2.Client(base_url=url, headers=headers, timeout=120)

    def submit(self, source: Source, *, name: str | None = None, queue: str | None = None) -> str:
        """Puts a file or a file's bytes into the inbox, and gives a ticket for `wait`.

        `name` is the file's own unless given. `queue` is a closed queue that you are a member of.
        """
        if not isinstance(source, str | os.PathLike):
            return self._upload(checked_bytes(source), name or "document", queue)
        try:
            file = Path(source).open("rb")  # noqa: SIM115 - closed below
        except OSError as error:
            raise UsageError(f"{source} cannot be opened: {error.strerror}.") from None
        with file:
            return self._upload(file, name or Path(source).name, queue)

    def wait(self, ticket: str, timeout: float = 600) -> list[Record]:
        """The records of a submitted file's documents, once each is delivered, to review if need be.

        It waits through a restart of the console, and raises TimeoutError after `timeout` seconds.
        """
        deadline, why = time.monotonic() + timeout, ""
        while True:
            try:
                found = self._ask("POST", "/api/uploads/progress", json={"tickets": [ticket]})
                if not found:
                    raise UsageError("This is no ticket of yours.")
                why = found[0]["held_up_by"] or f"It is at the stage {found[0]['stage']}."
                if found[0]["stage"] == "done":
                    documents = [self._document(document["id"]) for document in found[0]["documents"]]
                    if all(document["delivered"] for document in documents):
                        return list(map(_record_in, documents))
            except _Unavailable as error:
                why = str(error)
            if time.monotonic() > deadline:
                raise TimeoutError(f"The file was not delivered within {timeout:g} s. {why}")
            time.sleep(POLL_SECONDS)

    def search(
        self,
        words: str = "",
        *,
        label: str | None = None,
        outcome: str | None = None,
        fields: str | Iterable[str] = (),
        since: date | None = None,
        until: date | None = None,
    ) -> Iterator[Record]:
        """Every match, newest first, fetched as you go. `fields` are conditions such as "total>1000"."""
        conditions = [fields] if isinstance(fields, str) else list(fields)
        query = {"q": words, "label": label, "outcome": outcome, "since": since, "until": until}
        before = None
        while True:
            asked = query | {"field": conditions, "limit": PAGE_SIZE, "before": before}
            page = self._ask("GET", "/api/documents", params={k: v for k, v in asked.items() if v})
            for hit in page["hits"]:
                with suppress(UsageError):  # erased or cut anew since the search
                    yield self.record(hit["document"]["id"])
            if not (before := page["next"]):
                return

    def record(self, id: str) -> Record:
        """A document's record as it is now, with the text that has been read of it."""
        return _record_in(self._document(id))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _upload(self, content: Any, name: str, queue: str | None) -> str:
        where = {"name": name} | ({} if queue is None else {"queue": queue})
        return str(self._ask("POST", "/api/uploads", params=where, content=content)["ticket"])

    def _document(self, id: str) -> Any:
        return self._ask("GET", f"/api/documents/{quote(id, safe='')}")

    def _ask(self, method: str, path: str, **request: Any) -> Any:
        import httpx2

        try:
            response = self._http.request(method, path, **request)
        except httpx2.UnsupportedProtocol:
            raise UsageError("The console's address must start with http:// or https://.") from None
        except httpx2.TransportError as error:
            raise _Unavailable(f"The console at {self._http.base_url} does not answer: {error}") from None
        is_ours = response.headers.get("content-type") == "application/json"
        if response.is_success and is_ours:
            return response.json()
        refusal = response.json().get("detail") if is_ours else None
        message = refusal or f"{self._http.base_url} answers {response.status_code}: {response.text[:200]}"
        passes = response.status_code > HTTPStatus.INTERNAL_SERVER_ERROR
        raise (_Unavailable if passes else UsageError if response.is_client_error else ScanrouteError)(
            message
        )


def _record_in(document: dict[str, Any]) -> Record:
    return Record.model_validate(document["record"] | {"text": document["text"]})
