"""What a fight is made of, as data: sheets, abilities, effects, tracks, and what a game declares."""
