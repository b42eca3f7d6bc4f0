"""Scripts for the project's upkeep."""
