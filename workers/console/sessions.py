"""Sign-in sessions. They are kept in `state`, so they outlive a restart and end for good at sign-out."""

import hashlib
import hmac
import secrets
from datetime import UTC, datetime, timedelta
from typing import Literal

from pipelines.domain.frozen import Frozen
from workers.config.console import Console
from workers.console.access import Person
from workers.storage.store import Store

SESSIONS = "sessions/"
COOKIE = "scanroute"
LIFETIME = timedelta(hours=12)


class StoredSession(Frozen):
    format: Literal[1] = 1
    person: Person
    expires_at: datetime
    # Of the settings that admitted the person, so that changing or removing those ends the session.
    admission: str


class Sessions:
    """A browser holds a session's secret, and `state` only a hash of that."""

    def __init__(self, store: Store, console: Console) -> None:
        self._store = store
        self._console = console
        self._last_read: dict[str, bytes] = {}

    def start(self, person: Person) -> str:
        """Gives the secret for the cookie. Sessions that have expired are removed now."""
        for entry in self._store.entries(SESSIONS):
            if entry.modified + LIFETIME < datetime.now(UTC):
                self._erase(entry.key)
        secret = secrets.token_urlsafe(32)
        session = StoredSession(
            person=person, expires_at=datetime.now(UTC) + LIFETIME, admission=self._admission(secret, person)
        )
        self._store.put(_key(secret), session.to_bytes())
        return secret

    def person(self, secret: str) -> Person | None:
        session = self._read(_key(secret))
        if session is None or session.expires_at < datetime.now(UTC):
            return None
        return session.person if session.admission == self._admission(secret, session.person) else None

    def end(self, secret: str) -> None:
        self._erase(_key(secret))

    def _read(self, key: str) -> StoredSession | None:
        """From `state` at each request, since another console may have ended it."""
        try:
            content = self._store.read(key)
        except Exception:
            # While `state` is out of reach, those who are signed in can still see the page that says so.
            if key not in self._last_read:
                raise
            content = self._last_read[key]
        if content:
            self._last_read[key] = content
            return StoredSession.model_validate_json(content)
        self._last_read.pop(key, None)
        return None

    def _erase(self, key: str) -> None:
        self._store.erase(key)
        self._last_read.pop(key, None)

    def _admission(self, secret: str, person: Person) -> str:
        console, terms = self._console, ""
        if person.by_provider and console.oidc:
            terms = console.oidc.model_dump_json()
        elif not person.by_provider and (entry := console.tokens.get(person.name)) and entry.token:
            terms = entry.model_dump_json() + entry.token.get_secret_value()
        return hmac.new(secret.encode(), terms.encode(), "sha256").hexdigest()


def _key(secret: str) -> str:
    return f"{SESSIONS}{hashlib.sha256(secret.encode()).hexdigest()}.json"
