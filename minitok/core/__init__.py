"""A model with its stages, ready pipelines, and the result of encoding."""
