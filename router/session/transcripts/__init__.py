"""Reading each host's transcript."""
