"""Finding a skill that is not installed."""
