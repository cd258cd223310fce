"""Letter case for code that works with offsets into a word."""


def folded(word: str) -> str:
    """In lower case, letter for letter, so that offsets hold for both."""
    lower = word.lower()
    return lower if len(lower) == len(word) else "".join(letter.lower()[0] for letter in word)
