"""From weights and what users say to states and replies."""
