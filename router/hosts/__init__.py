"""Adapters for the agents that call the hook."""
