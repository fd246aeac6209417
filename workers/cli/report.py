from workers.cli.shared import (
    ConfigOption,
    JsonOption,
    PrefixOption,
    SinceOption,
    UntilOption,
    open_site,
    show,
)

OUTCOMES = ("routed", "review", "rejected", "undelivered")


def report(
    since: SinceOption = None,
    until: UntilOption = None,
    prefix: PrefixOption = "",
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Reconcile the files and pages received with their outcomes, and say what is safe to shred."""
    import json

    from workers.state.lookup import Selection
    from workers.state.reconciliation import reconcile
    from workers.storage.inbox import open_inbox

    settings, state = open_site(config, caught_up=True)
    selection = Selection.of_days(since, until, prefix, settings.time_zone)
    found = reconcile(settings, state, open_inbox(settings.inbox, settings), selection)
    outcomes = {
        name: {"documents": found.documents[name], "pages": found.document_pages[name]} for name in OUTCOMES
    }
    others = {
        "containers": found.containers,
        "index_files": found.sidecars,
        "erased": found.erased,
        "clutter": found.clutter,
    }
    if as_json:
        keep = [{"key": key, "why": why} for key, why in found.keep]
        totals = {"files": found.files, "pages": found.pages}
        print(json.dumps({**totals, **outcomes, **others, "keep_paper": keep}))
        return
    print(f"Received: {found.files} files, with {found.pages} pages in those that could be opened.\n")
    print(f"{'':12}{'documents':>10}{'pages':>8}")
    for name, counts in outcomes.items():
        print(f"{name:12}{counts['documents']:10}{counts['pages']:8}")
    for name, count in others.items():
        if count:
            print(f"{name.replace('_', ' '):12}{count:10}")
    print(f"\nSafe to shred: {found.files - len(found.keep)} files. Keep the paper of {len(found.keep)}.")
    for key, why in found.keep:
        show(f"  {key}: {why}")
