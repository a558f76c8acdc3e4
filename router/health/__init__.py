"""For people who own skills: why one never fires, and how it does on their own tests."""
