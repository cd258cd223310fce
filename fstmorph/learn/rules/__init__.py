"""Learning to inflect and analyse unseen words from inflection tables. See docs/learning.md."""
