"""What a site knows of its senders: its lists, and what it has learnt from corrected documents."""
