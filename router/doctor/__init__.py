"""Every check that `sm doctor` makes, and trigger tests."""
