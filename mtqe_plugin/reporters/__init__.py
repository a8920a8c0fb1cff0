"""The output formats of `mtqe check`."""
