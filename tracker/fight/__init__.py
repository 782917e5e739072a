"""A fight in play: the one way in, saving, and what runs beside it."""
