"""How a rule runs: the table that it asks, the moments that triggers meet, and the events that it tells."""
