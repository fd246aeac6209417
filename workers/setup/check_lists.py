"""What `doctor` says of the user's lists."""

from collections.abc import Iterator

from pipelines.domain.accounts import account_key, valid_iban
from pipelines.domain.lists import accounts_of
from pipelines.domain.options import Options
from workers.setup.finding import Finding

SORT_CODE_AND_NUMBER = 14  # digits


def check_lists(options: Options) -> Iterator[Finding]:
    for name, file in options.lists.items():
        rows = file.current.rows
        accounts = [(row["name"], account) for row in rows for account in accounts_of(row)]
        yield Finding("lists", "ok", f"{name} has {len(rows)} rows and {len(accounts)} accounts")
        if wrong := [owner for owner, account in accounts if not _is_account(account)]:
            detail = (
                f"{name}: {len(wrong)} accounts are no IBAN or sort code and number, such as {wrong[0]}'s"
            )
            yield Finding("lists", "warning", detail, "Correct them, and put semicolons between several.")
        if options.parties.get("issuer") == name and not accounts:
            yield Finding("lists", "warning", f"{name} has no accounts to check", "Add a column `iban`.")
        if accounts and not options.parties:
            detail = f"no document is checked against the accounts in {name}"
            yield Finding("lists", "warning", detail, f"For suppliers, set `parties: {{issuer: {name}}}`.")


def _is_account(account: str) -> bool:
    key = account_key(account)
    return (key.isdigit() and len(key) == SORT_CODE_AND_NUMBER) or valid_iban(key) == key
