"""What a dialogue is made of, whatever the corpus or the model."""
