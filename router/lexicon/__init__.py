"""Kinds of work, with the ways people ask for them and the terms that skills use for them."""
