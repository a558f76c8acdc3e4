"""Scripts that derive the shipped word statistics and curves from labelled suites."""
