"""A host's events in, replies out: routing, controls and offers."""
