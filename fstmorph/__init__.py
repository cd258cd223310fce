"""Morphological analysers that are learned at build time and run by lookup."""
