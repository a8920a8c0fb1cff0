"""Whole corpora, a part at a time: filtering them, and choosing between systems."""
