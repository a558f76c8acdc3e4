"""Times the installed commands as whole processes, against Python's own start-up."""
