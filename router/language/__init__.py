"""Text to terms, the request inside a message, and the never-activate rules."""
