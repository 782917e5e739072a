"""A fight in words and in JSON, for the GM and for the players."""
