"""A person at the console. An act that fails, because the console is down or the view stale, is dropped."""

from contextlib import suppress

import httpx2

TOKEN = "the-token-of-the-fault-tests"


class Reviewer:
    def __init__(self, port):
        self.http = httpx2.Client(
            base_url=f"http://127.0.0.1:{port}/api/",
            headers={"Authorization": f"Bearer {TOKEN}"},
            timeout=httpx2.Timeout(60, connect=1),
            trust_env=False,
        )

    def act(self, latest, verb, part=0, **values):
        """The number of the decision that it made, if it made one."""
        with suppress(httpx2.TransportError):
            address = f"documents/{latest.records[part].id}/{verb}"
            answer = self.http.post(address, json={"seen": latest.number, **values})
            return answer.json()["decision"] if answer.is_success else None
        return None

    def retrain(self):
        with suppress(httpx2.TransportError):
            self.http.post("model/retrain")
