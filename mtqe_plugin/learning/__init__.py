"""Fits a predictor to the ratings or post-edits of one team."""
