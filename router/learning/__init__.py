"""What the user adds to the router: taught examples, terms learnt from use, corrections, and the background."""
