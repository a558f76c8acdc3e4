"""Trigger, intent, domain, the tiebreaks and the decision."""
