"""Made-up business pages, for the demo, tests and screenshots."""
