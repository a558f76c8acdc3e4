"""Paths, and reading and writing files safely."""
