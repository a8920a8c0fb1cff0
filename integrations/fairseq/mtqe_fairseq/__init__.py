"""fairseq's --user-dir: it registers the task `mtqe_translation`, and a scorer for each metric and predictor."""

from mtqe_fairseq import scorers, task

__all__ = ["scorers", "task"]
