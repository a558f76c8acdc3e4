"""Where one path stands to another."""

import os


def is_within(path: str, folder: str) -> bool:
    """By their spelling alone: links are not followed. A folder is within itself."""
    return os.path.join(os.path.normpath(path), "").startswith(os.path.join(os.path.normpath(folder), ""))
