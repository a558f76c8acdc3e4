"""Judging what a package can do."""
