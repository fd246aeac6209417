"""Just enough of an OpenID Connect provider, on loopback."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey


@contextmanager
def provider(claims):
    """Gives the issuer, and a function from the address of its sign-in page to the address to go back to."""
    key, asked = ECKey.generate_key("P-256", auto_kid=True), {}

    def id_token():
        now = int(time.time())
        usual = {"iss": issuer, "sub": "7", "aud": asked["client_id"], "iat": now, "exp": now + 600}
        return jwt.encode({"alg": "ES256", "kid": key.kid}, usual | {"nonce": asked["nonce"]} | claims, key)

    def approve(address):
        asked.update(parse_qsl(urlsplit(address).query))
        return f"{asked['redirect_uri']}?{urlencode({'code': 'a', 'state': asked['state']})}"

    answers = {
        "/.well-known/openid-configuration": lambda: {
            "issuer": issuer,
            "authorization_endpoint": f"{issuer}/authorize",
            "token_endpoint": f"{issuer}/token",
            "jwks_uri": f"{issuer}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        },
        "/keys": lambda: {"keys": [key.as_dict(private=False)]},
        "/token": lambda: {"access_token": "a", "token_type": "Bearer", "id_token": id_token()},
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answers[self.path]()).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        issuer = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield issuer, approve
        server.shutdown()
