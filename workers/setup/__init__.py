"""Before the first run: `init` creates what a config names, and `doctor` checks it."""
