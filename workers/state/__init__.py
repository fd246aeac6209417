"""What must outlive Redis: decisions, receipts and originals."""
