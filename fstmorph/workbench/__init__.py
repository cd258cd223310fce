"""A local page and a JSON API for looking at a build, searching a corpus and editing a gold standard."""
