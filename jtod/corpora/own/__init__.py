"""A folder with schema.yaml, JSON Lines dialogues and tables. See docs/own-corpus.md."""
