"""What runs: storage, intake, ledger, tasks, delivery, metrics, console and command line."""
