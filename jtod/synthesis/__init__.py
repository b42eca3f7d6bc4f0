"""Adding chat to task dialogues (Li et al., 2023, section 2)."""
