"""Fetching a package's files."""
