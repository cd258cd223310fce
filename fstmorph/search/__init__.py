"""A corpus in one SQLite file, searched by form, lemma, morph, tags and sound. See docs/search.md."""
