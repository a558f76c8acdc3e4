"""The heavy half of the index: reading skills and fitting. No message waits for it."""
