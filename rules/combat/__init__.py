"""The rules that every game shares, one topic to a module."""
