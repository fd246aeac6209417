"""The person that an OpenID Connect provider vouches for, from the claims that it sends."""

from collections.abc import Mapping
from typing import Any

from workers.config.console import Console, Oidc
from workers.console.access import ROLES, Forbidden, Person
from workers.review.upload_folders import folder_of

Claims = Mapping[str, Any]
GOOGLE = "accounts.google.com"
# Entra sends no `email` for an account without a mailbox.
OTHER_NAMES = ("preferred_username", "upn", "sub")


def with_claims(console: Console, oidc: Oidc, claims: Claims) -> Person:
    """Raises Forbidden, with a sentence that names the claim that is missing or does not fit."""
    groups, addresses = _groups(oidc, claims), _addresses(oidc, claims)

    def belongs_to(name: str) -> bool:
        return name in groups or name.casefold() in addresses

    roles = [role for role in ROLES if any(map(belongs_to, oidc.roles.get(role, ())))]
    if not roles:
        raise Forbidden(f"You may not use this console. For its administrator: {_why_not(oidc, claims)}")
    return Person(
        name=str(next(filter(None, map(claims.get, (oidc.name_claim, *OTHER_NAMES))))),
        role=roles[-1],
        groups=tuple(name for queue in console.queues.values() for name in queue.groups if belongs_to(name)),
        folder=folder_of(f"oidc {claims['sub']}"),  # a name can pass to another person; the subject cannot
        by_provider=True,
    )


def _groups_claim(oidc: Oidc, claims: Claims) -> Any:
    """A name with dots is a claim of that name or else a path, such as Keycloak's `realm_access.roles`."""
    if oidc.groups_claim in claims:
        return claims[oidc.groups_claim]
    found: Any = claims
    for step in oidc.groups_claim.split("."):
        found = found.get(step) if isinstance(found, Mapping) else None
    return found


def _groups(oidc: Oidc, claims: Claims) -> set[str]:
    listed = _groups_claim(oidc, claims) or []
    groups = set(map(str, listed)) if isinstance(listed, list | Mapping) else {str(listed)}
    return groups | {group.removeprefix("/") for group in groups}  # Keycloak sends a group's path


def _addresses(oidc: Oidc, claims: Claims) -> set[str]:
    """The person's address and its @domain, where the provider has verified them."""
    address = str(claims.get("email") or "").casefold()
    if "@" not in address or claims.get("email_verified") not in (True, "true"):
        return set()
    # A private Google account can have a company's address, and only `hd` tells the two apart.
    domain = claims.get("hd") if oidc.issuer.host == GOOGLE else address.rpartition("@")[2]
    return {address, f"@{domain}".casefold()} if domain else {address}


def _why_not(oidc: Oidc, claims: Claims) -> str:
    claim, sent = oidc.groups_claim, f"The provider sent these claims: {', '.join(sorted(claims))}."
    by_address = any("@" in name for names in oidc.roles.values() for name in names)
    if claim in claims.get("_claim_names", ()) or claims.get("hasgroups"):
        return (
            f"the claim `{claim}` was left out, since this person is in too many groups. "
            "Have the provider send only the groups that are assigned to the application, or use app roles."
        )
    if _groups_claim(oidc, claims) is not None:
        groups = sorted(group for group in _groups(oidc, claims) if not group.startswith("/"))
        return (
            f"`console.oidc.roles` names nothing in the claim `{claim}`: {', '.join(groups[:20]) or 'empty'}."
        )
    if not by_address:
        return f"the claim `{claim}` is missing from both the ID token and userinfo. {sent}"
    if not _addresses(oidc, claims):
        return (
            f"the claim `{'email_verified' if claims.get('email') else 'email'}` is missing or false. {sent}"
        )
    if oidc.issuer.host == GOOGLE and not claims.get("hd"):
        return "the claim `hd` is missing, so this account belongs to no Google Workspace domain."
    return f"`console.oidc.roles` names neither the claim `email` nor its domain, and `{claim}` is missing."
