"""Tokens, sessions, and the claims that providers send."""

import pytest
from structlog.testing import capture_logs

from pipelines.domain.errors import UsageError
from tests.support.console import ConsoleSite, tokens
from tests.support.provider import provider
from workers.config.console import PUBLISHED_TOKEN, Console
from workers.console.access import Forbidden, with_token
from workers.console.claims import with_claims

TOKENS = tokens({"clerk": "reviewer"})
ENTRA_GROUP = "0760b6cf-170e-4a14-91b3-4b78e0739963"
GOOGLE = {"issuer": "https://accounts.google.com"}
VERIFIED = {"email": "Kim@Example.org", "email_verified": True}


def sign_in(client, **form):
    return client.post("/sign-in", data={"token": TOKENS["clerk"]["token"]} | form)


def person_with(claims, roles, **oidc):
    oidc = {"issuer": "https://login.example", "client_id": "c", "roles": {"reviewer": roles}} | oidc
    console = Console(url="https://scans.example", oidc=oidc, queues={"HR": {"groups": roles}})
    return with_claims(console, console.oidc, {"sub": "7"} | claims)


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/review?queue=a", "/review?queue=a"), ("//other.example", "/")]
)
def test_a_token_signs_a_browser_in_and_leads_only_to_our_own_pages(tmp_path, tiny, wanted, reached):
    with ConsoleSite(tmp_path, model=tiny, console={"tokens": TOKENS}).client() as client:
        sent_away = client.get("/review?spot=1", headers={"Accept": "text/html"})
        assert sent_away.headers["location"] == "/sign-in?next=%2Freview%3Fspot%3D1"
        assert sign_in(client, token="wröng").status_code == 401
        assert sign_in(client, next=wanted).headers["location"] == reached
        assert client.get("/review").status_code == 200


def test_a_session_outlives_a_restart_and_ends_with_sign_out_or_with_its_token(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny, console={"tokens": TOKENS})

    def status(cookie):
        with site.client() as client:
            return client.get("/api/review", headers={"Cookie": f"scanroute={cookie}"}).status_code

    with site.client() as client:
        ended = sign_in(client).cookies["scanroute"]
        client.post("/sign-out")
        assert client.get("/api/review", headers={"Cookie": f"scanroute={ended}"}).status_code == 401
        standing = sign_in(client).cookies["scanroute"]
    assert (status(ended), status(standing)) == (401, 200)
    assert not any(standing.encode() in key.encode() + body for key, body in site.files("state").items())

    site.configure(console={"tokens": {"clerk": {"token": "another" * 4, "role": "reviewer"}}})
    assert status(standing) == 401


def test_only_the_console_needs_its_secrets_and_a_variable_reaches_any_name(tmp_path, monkeypatch):
    oidc = {"issuer": "https://login.example", "client_id": "c", "roles": {"admin": "it"}}
    console = {"tokens": {"Kim.Lee": {"role": "admin"}}, "oidc": oidc, "url": "https://scans.example"}
    site = ConsoleSite(tmp_path, console=console)
    for variable in ("SCANROUTE_CONSOLE__TOKENS__KIM_LEE__TOKEN", "SCANROUTE_CONSOLE__OIDC__CLIENT_SECRET"):
        with pytest.raises(UsageError, match=variable):
            site.settings.console.check_sign_in()
        monkeypatch.setenv(variable, "0123456789" * 3)
    site.settings.console.check_sign_in()
    person = with_token(site.settings.console, "0123456789" * 3)
    assert (person.name, person.role) == ("Kim.Lee", "admin")


def test_the_token_that_the_manual_once_showed_is_refused():
    with pytest.raises(UsageError, match="the manual's example"):
        Console(tokens={"desk1": {"token": PUBLISHED_TOKEN}}).check_sign_in()


@pytest.mark.parametrize(
    ("claims", "roles", "oidc", "name"),
    [
        ({"groups": ["/it"], "email": "kim@example.org"}, "it", {}, "kim@example.org"),
        ({"groups": ["/office/it"]}, "/office/it", {}, "7"),
        ({"realm_access": {"roles": ["it"]}}, "it", {"groups_claim": "realm_access.roles"}, "7"),
        ({"https://example.org/groups": "it"}, "it", {"groups_claim": "https://example.org/groups"}, "7"),
        ({"groups": [ENTRA_GROUP], "preferred_username": "kim"}, ENTRA_GROUP, {}, "kim"),
        ({"roles": ["Mail.Review"]}, "Mail.Review", {"groups_claim": "roles"}, "7"),
        (VERIFIED, "kim@example.org", GOOGLE, "Kim@Example.org"),
        (VERIFIED | {"hd": "example.org"}, "@example.org", GOOGLE, "Kim@Example.org"),
        (VERIFIED, "@example.org", {}, "Kim@Example.org"),
    ],
)
def test_people_are_admitted_by_what_each_provider_sends(claims, roles, oidc, name):
    person = person_with(claims, roles, **oidc)
    assert (person.role, person.name, person.groups) == ("reviewer", name, (roles,))


@pytest.mark.parametrize(
    ("claims", "roles", "oidc", "complaint"),
    [
        ({"email": "kim@example.org"}, "it", {}, "`groups` is missing .* claims: email, sub"),
        ({"groups": [ENTRA_GROUP]}, "it", {}, f"nothing in the claim `groups`: {ENTRA_GROUP}"),
        ({"groups": ["/sales/it"]}, "it", {}, "`groups`: sales/it"),
        ({"_claim_names": {"groups": "src1"}}, "it", {}, "too many groups"),
        (VERIFIED | {"email_verified": False}, "@example.org", {}, "`email_verified` is missing or false"),
        (VERIFIED, "@example.org", GOOGLE, "`hd` is missing"),
        (VERIFIED, "@ample.org", {}, "neither the claim `email` nor its domain"),
    ],
)
def test_a_refusal_names_the_claim(claims, roles, oidc, complaint):
    with pytest.raises(Forbidden, match=complaint):
        person_with(claims, roles, **oidc)


@pytest.mark.parametrize(
    ("claims", "admitted"),
    [({}, True), ({"groups": ["sales"]}, False), ({"aud": "another"}, False), ({"nonce": "replayed"}, False)],
)
def test_only_an_id_token_that_is_meant_for_this_sign_in_counts(tmp_path, tiny, claims, admitted):
    with provider({"email": "kim@example.org", "groups": ["it"]} | claims) as (issuer, approve):
        oidc = {"issuer": issuer, "client_id": "console", "client_secret": "s", "roles": {"admin": "it"}}
        site = ConsoleSite(tmp_path, model=tiny, console={"oidc": oidc, "url": "https://scans.example"})
        with site.client("https://scans.example") as client, capture_logs() as lines:
            client.get(approve(client.get("/sign-in/provider").headers["location"]))
            assert ("kim@example.org" in client.get("/review").text) == admitted
            assert lines[0]["event"] == ("signed in" if admitted else "sign-in refused")


def test_the_provider_may_send_a_person_back_to_another_console(tmp_path, tiny):
    with provider({"email": "kim@example.org", "groups": ["it"]}) as (issuer, approve):
        oidc = {"issuer": issuer, "client_id": "console", "client_secret": "s", "roles": {"admin": "it"}}
        site = ConsoleSite(tmp_path, model=tiny, console={"oidc": oidc, "url": "https://scans.example"})
        with site.client("https://scans.example") as first:
            way_back = approve(first.get("/sign-in/provider").headers["location"])
        with site.client("https://scans.example") as second:
            second.cookies = first.cookies
            second.get(way_back)
            assert "kim@example.org" in second.get("/review").text
