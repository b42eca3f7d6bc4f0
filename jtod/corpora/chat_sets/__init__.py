"""Sets of open-domain chats, from which the models of `synthesize` learn."""
