"""Adapters that put an analyser inside other tools and their formats. docs/embedding.md and docs/streams.md."""
