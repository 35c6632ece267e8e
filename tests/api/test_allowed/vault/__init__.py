"""A package that the host has imported for itself."""
