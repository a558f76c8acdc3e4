"""Reports on an installation and its skills: `sm doctor`, `sm status`, `sm stats` and `sm eval`."""
