"""How a turn becomes tokens, and tokens a prediction."""
