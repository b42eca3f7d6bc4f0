"""What a chat turn looks up: the user's documents, Wikipedia or SearXNG."""
