"""Rules: checks that need no model."""
