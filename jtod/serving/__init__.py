"""A trained model as a bot: in Python, in the terminal and over HTTP."""
