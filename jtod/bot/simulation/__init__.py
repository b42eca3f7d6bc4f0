"""A simulated user, and the judge of what a bot says and books in answer to it."""
