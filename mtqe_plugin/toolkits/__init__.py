"""What MT toolkits need of mtqe: their file formats, and one way to score with a metric or a predictor."""
