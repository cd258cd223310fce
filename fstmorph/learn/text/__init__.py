"""Finding the tables of lexemes in plain text: a Dirichlet process mixture. See docs/few-tables.md."""
