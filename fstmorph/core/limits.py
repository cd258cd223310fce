"""How large a user's words and tables may be. docs/limits.md lists these."""

# At four bytes a letter this still fits the 1,024 bytes that lookup takes, with room for tags.
MAX_WORD_LENGTH = 200
MAX_FEATURES = 40
MAX_CELLS = 20_000
MAX_VARIANTS = 100
