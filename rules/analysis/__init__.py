"""What would happen: exact odds, choices, advice and forecasts, all from the rules of live play."""
