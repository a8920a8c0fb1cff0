"""Trains the adapter of the `neural` predictor. Needs the `train` extra."""
