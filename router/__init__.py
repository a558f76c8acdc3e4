"""skill-matcher: names the right agent skill for each message, or stays silent."""

__version__ = "0.1.0"
