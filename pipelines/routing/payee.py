"""Whether the accounts that a document asks payment to are its supplier's."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from pipelines.domain.accounts import account_key, valid_iban
from pipelines.domain.folding import plain
from pipelines.domain.lists import accounts_of
from pipelines.domain.names import parse_name
from pipelines.domain.options import Options
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record
from pipelines.routing.duplicates import is_invoice
from pipelines.routing.name_matching import look_up, rows_called

# Besides invoices. Statements, remittance advices and orders print other people's accounts.
ASKING_LABEL = re.compile(r"remind|mahnung|relance|dunning|letter|brief|e.?mail|confirmation")
REFUNDING_LABEL = re.compile(r"credit|gutschrift|avoir")
# An IBAN that fails its check digits cannot be paid to. So near to a listed one, it is that one misread.
MISREAD_CHARACTERS = 2


def may_ask_for_payment(label: str | None) -> bool:
    words = plain(label or "")
    return bool(is_invoice(label) or ASKING_LABEL.search(words)) and not REFUNDING_LABEL.search(words)


def account_warning(record: Record, options: Options) -> Reason | None:
    """Also where the issuer is not sure, so that whoever confirms it has seen the warning."""
    if not (unlisted := unlisted_accounts(record, options)):
        return None
    in_mail = record.mail and set(record.mail.accounts).issuperset(unlisted)
    return Reason.of(
        "unlisted_account",
        where="Its e-mail" if in_mail else "It",
        asked=_endings(unlisted),
        listed=_endings(listed_accounts(record, options)),
    )


def listed_accounts(record: Record, options: Options) -> list[str]:
    """The issuer's. A list may have a row for each account of a supplier."""
    file, issuer = options.party_lists.get("issuer"), (record.fields or {}).get("issuer")
    if not file or not issuer:
        return []
    names = file.current
    row, name = look_up(issuer, names).row, parse_name(issuer.value)
    name = parse_name(row["name"]) if row else name
    namesakes = rows_called(name, names.by_key.get(name.key, ()))
    rows = (other for other in namesakes if not row or other.get("vat_id") == row.get("vat_id"))
    return list(dict.fromkeys(account for other in rows for account in accounts_of(other)))


def unlisted_accounts(record: Record, options: Options) -> list[str]:
    """None where the list has no account for the issuer."""
    listed = set(map(account_key, listed_accounts(record, options)))
    # An unsure class may be wrong, and a route that always applies would take the document.
    is_unsure = record.outcome is not Outcome.ROUTED and not record.decided_by
    if not listed or not (is_unsure or may_ask_for_payment(record.label)):
        return []
    companies = options.party_lists.get("recipient")
    own = companies.current.by_account if companies else {}
    return [one for one in _asked(record) if account_key(one) not in own and not _is_listed(one, listed)]


def is_listed_account(account: str, record: Record, options: Options) -> bool:
    return account_key(account) in map(account_key, listed_accounts(record, options))


def _asked(record: Record) -> Iterator[str]:
    yield from record.accounts
    typed = (record.fields or {}).get("iban")
    if typed and typed.source == "person" and typed.value and typed.value not in record.accounts:
        yield typed.value


def _is_listed(account: str, listed: set[str]) -> bool:
    key = account_key(account)
    if account[0].isdigit():
        # A sort code may have been found without its account number.
        return any(other == key or (len(key) == 6 and other.startswith(key)) for other in listed)
    slips = 0 if valid_iban(account) == account else MISREAD_CHARACTERS
    return any(Levenshtein.distance(key, other) <= slips for other in listed)


def _endings(accounts: Sequence[str]) -> str:
    """A reason goes everywhere, so the whole numbers stay in the record's `accounts` and `entry`."""
    endings = " and ".join(dict.fromkeys(account_key(account)[-4:] for account in accounts[:5]))
    return f"an account ending in {endings}" if len(accounts) == 1 else f"accounts ending in {endings}"
