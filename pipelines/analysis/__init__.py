"""What stands on a page: lines and their neighbours, amounts and dates. All that decides builds on this."""
