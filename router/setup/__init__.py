"""What `sm init` writes, and undoing it."""
