"""What a message means for a table, and what a bot then says. It needs no model and no JAX."""
