"""What is remembered of a conversation and of past use."""
