"""From tokenized turns to checkpoints."""
