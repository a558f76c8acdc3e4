"""Moved to router.system.paths."""

from router.system.paths import is_within

__all__ = ["is_within"]
