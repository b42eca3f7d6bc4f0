"""End-to-end dialogue systems in JAX and Flax."""
