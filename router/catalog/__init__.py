"""What is installed: skill files, and what cannot load and why."""
