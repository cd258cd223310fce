"""Lookup in compiled files. Nothing here imports hfst or NumPy."""
