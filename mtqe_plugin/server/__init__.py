"""The language server.

The event loop owns all state. One thread reads files and runs the rules, and another runs the predictors.
What they give back is used only if the text that it was made from still stands.
"""
