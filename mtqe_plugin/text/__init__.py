"""What is inside a string: placeholders, tags, prose and words."""
