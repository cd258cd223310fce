"""Scores for a model: on unseen tables, morphs and classes, running text and a grammar's tests."""
