"""From a language definition to a build folder."""
