"""What happens to a document, with no broker and no bucket."""
