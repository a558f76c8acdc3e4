"""Finding a skill that is not installed, and installing it safely."""
