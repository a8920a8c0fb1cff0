"""Collects people's judgements of translations, and measures agreement with them."""
