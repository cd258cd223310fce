"""Letter-to-sound rules from a pronouncing dictionary. docs/pronunciation.md describes the method."""
