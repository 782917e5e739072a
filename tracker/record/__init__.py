"""A fight as documents, with its history."""
