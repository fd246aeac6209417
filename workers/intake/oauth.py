"""Access tokens for a mailbox that signs in with OAuth 2."""

import base64
import hashlib
from contextlib import suppress

import httpx2
from cryptography.fernet import Fernet, InvalidToken

from pipelines.domain.errors import ScanrouteError
from workers.config.mailboxes import PREFIX, OAuth
from workers.storage.store import Store

TIMEOUT_SECONDS = 60


class NoToken(ScanrouteError):
    """Carries the provider's own words."""


def access_token(name: str, oauth: OAuth, state: Store) -> str:
    """A refresh token expires, so the newest one that the provider gave is kept in `state` and used first.

    It is encrypted with the configured token. So `state` alone does not give it away, and it is
    dropped when the config gets another.
    """
    if oauth.refresh_token is None:
        return _request(oauth, {"grant_type": "client_credentials"})["access_token"]
    configured, key = oauth.refresh_token.get_secret_value(), f"{PREFIX}{name}/refresh-token.1"
    cipher = Fernet(base64.urlsafe_b64encode(hashlib.sha256(configured.encode()).digest()))
    answer, used = None, configured
    with suppress(InvalidToken, NoToken):
        used = cipher.decrypt(state.read(key) or b"").decode()
        answer = _request(oauth, {"grant_type": "refresh_token", "refresh_token": used})
    answer = answer or _request(oauth, {"grant_type": "refresh_token", "refresh_token": configured})
    if answer.get("refresh_token", used) != used:
        state.put(key, cipher.encrypt(answer["refresh_token"].encode()))
    return answer["access_token"]


def _request(oauth: OAuth, grant: dict[str, str]) -> dict[str, str]:
    secret = oauth.client_secret.get_secret_value() if oauth.client_secret else None
    client = {"client_id": oauth.client_id, "client_secret": secret, "scope": oauth.scope}
    form = grant | {key: value for key, value in client.items() if value}
    response = httpx2.post(oauth.token_url, data=form, timeout=TIMEOUT_SECONDS)
    answer = response.json() if "json" in response.headers.get("content-type", "") else {}
    if "access_token" not in answer:
        words = (
            f"{answer.get('error', f'status {response.status_code}')}. {answer.get('error_description', '')}"
        )
        for hidden in filter(None, (secret, grant.get("refresh_token"))):
            words = words.replace(hidden, "***")
        raise NoToken(words)
    return dict(answer)
