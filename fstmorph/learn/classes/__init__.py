"""Word classes from how words are used: the modal verbs, the infinitives, the names."""
