"""The line items and tax rates of a trade document."""
