"""Building the index, storing it and reading it."""
