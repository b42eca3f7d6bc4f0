"""Dialogues for a schema that has none, by self-play of a grammar against the policy."""
