"""From lexicons and models to transducers, and from transducers to files."""
