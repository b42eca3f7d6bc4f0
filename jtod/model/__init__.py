"""T5 with one encoder, several decoders and a span head."""
