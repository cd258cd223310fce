"""A table as a Markov random field over strings. See docs/few-tables.md."""
