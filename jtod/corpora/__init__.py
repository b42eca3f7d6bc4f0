"""Readers that turn files into dialogues."""
