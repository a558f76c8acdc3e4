"""What the user adds to the router: taught examples, terms learnt from use, and corrections."""
