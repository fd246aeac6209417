"""Sign-in with npm's oidc-provider. It and the console each stand behind a TLS proxy on loopback."""

import re
import shutil
import ssl
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import pytest

from tests.support.console import ConsoleSite
from tests.support.servers import serving
from workers.queue.run_folder import free_port

ROOT = Path(__file__).parents[2]
PACKAGES = ROOT / ".tools" / "oidc"
pytestmark = pytest.mark.skipif(
    not (PACKAGES.exists() and shutil.which("node") and shutil.which("openssl")),
    reason="oidc-provider is not installed; .ci/install-test-programs does that",
)


@contextmanager
def tls_proxy(port, certificate):
    """Gives its address."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            inner = HTTPConnection("127.0.0.1", port)
            inner.request(self.command, self.path, body, dict(self.headers) | {"X-Forwarded-Proto": "https"})
            answer = inner.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() not in ("transfer-encoding", "connection"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.read())
            inner.close()

        do_POST = do_GET

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def sign_in(tmp_path_factory, tiny):
    """Goes through the provider's forms as one account, and gives the client, the last page and the log."""
    folder, ports = tmp_path_factory.mktemp("provider"), (free_port(), free_port())
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    command += " -keyout tls.key -out tls.pem -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    certificate = folder / "tls.pem"
    with ExitStack() as stack:
        issuer, url = (stack.enter_context(tls_proxy(port, certificate)) for port in ports)
        provider = ["node", ROOT / "tests/support/oidc_provider.mjs", PACKAGES, issuer, str(ports[0]), url]
        stack.enter_context(serving(provider, ports[0], folder))
        oidc = {"issuer": issuer, "client_id": "scanroute", "roles": {"reviewer": "mailroom"}}
        secrets = {
            "SSL_CERT_FILE": str(certificate),
            "SCANROUTE_CONSOLE__OIDC__CLIENT_SECRET": "testing-secret",
        }
        site = ConsoleSite(folder, secrets, model=tiny, console={"port": ports[1], "url": url, "oidc": oidc})
        stack.enter_context(site.console_alone())

        def as_account(login):
            trust = ssl.create_default_context(cafile=certificate)
            browser = httpx2.Client(
                base_url=url, verify=trust, follow_redirects=True, trust_env=False, timeout=120
            )
            page = stack.enter_context(browser).get("/sign-in/provider", params={"next": "/review?spot=1"})
            for prompt in ("login", "consent"):
                action = re.search('action="([^"]+)"', page.text)[1]
                page = browser.post(action, data={"prompt": prompt, "login": login, "password": "any"})
            return browser, page, (folder / f"server-{ports[1]}.log").read_text()

        yield as_account


def test_groups_that_only_userinfo_has_and_only_under_their_scope_admit_a_person(sign_in):
    browser, page, _ = sign_in("kim:mailroom")
    assert str(page.url).endswith("/review?spot=1") and "kim@example.org" in page.text
    assert next(cookie for cookie in browser.cookies.jar if cookie.name == "scanroute").secure
    assert browser.post("/api/read").status_code == 403
    browser.post("/sign-out")
    assert browser.get("/api/review").status_code == 401


def test_a_refusal_names_the_missing_claim_on_the_page_and_in_the_log(sign_in):
    browser, page, log = sign_in("lee")
    assert page.status_code == 403 and "<code>groups</code> is missing" in page.text
    assert "the claim `groups` is missing" in log
    assert browser.get("/api/review").status_code == 401
