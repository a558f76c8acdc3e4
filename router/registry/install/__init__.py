"""Installing, updating and removing packages."""
