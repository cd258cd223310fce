"""The `fstmorph` command."""
