"""The types that every other package shares. Only `fst` needs NumPy."""
