"""How often a model is right on tables that it has not seen."""
