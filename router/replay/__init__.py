"""Runs the router over the user's past conversations."""
