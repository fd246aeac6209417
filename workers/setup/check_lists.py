"""What `doctor` says of the user's lists."""

from collections.abc import Iterator

from pipelines.domain.accounts import account_key, valid_iban
from pipelines.domain.lists import accounts_of
from pipelines.domain.options import Options
from workers.setup.finding import Finding

SORT_CODE_AND_NUMBER = 14  # digits


def check_lists(options: Options) -> Iterator[Finding]:
    for name, file in options.lists.items():
        rows, check = file.current.rows, f"list {name}"
        accounts = [(row["name"], account) for row in rows for account in accounts_of(row)]
        vat_ids = sum(bool(row.get("vat_id")) for row in rows)
        yield Finding(check, "ok", f"{len(rows)} rows, {vat_ids} VAT ids and {len(accounts)} accounts")
        if wrong := [owner for owner, account in accounts if not _is_account(account)]:
            detail = (
                f"{len(wrong)} accounts are neither an IBAN nor a sort code and number, such as {wrong[0]}'s"
            )
            yield Finding(check, "warning", detail, "Correct them, and put semicolons between several.")
        if options.parties.get("issuer") == name and not accounts:
            yield Finding(check, "warning", "it has no accounts, so none is checked", "Add a column `iban`.")


def _is_account(account: str) -> bool:
    key = account_key(account)
    return (key.isdigit() and len(key) == SORT_CODE_AND_NUMBER) or valid_iban(key) == key
