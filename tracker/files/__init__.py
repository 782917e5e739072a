"""Paths, text files and error reports."""
