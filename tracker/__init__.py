"""Turnkeeper: everything around the rules."""
