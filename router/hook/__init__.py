"""A host's events in, replies out: routing, controls and offers."""

# Less than the timeout that the host is given, so that a stuck disk ends in the log and not on the screen.
ANSWER_SECONDS = 3
