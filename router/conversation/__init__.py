"""Answers a host's hook: routing, /sm, and the offers. Nothing here is particular to one host."""
