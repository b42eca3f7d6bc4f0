"""Inform, Success, BLEU and state tracking, for our predictions or anyone else's."""
