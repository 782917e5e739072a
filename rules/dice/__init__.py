"""Dice expressions, and the ways in which they can fall."""
