"""Installing, updating and removing packages."""

LOCK_FILE = "skills-lock.json"
