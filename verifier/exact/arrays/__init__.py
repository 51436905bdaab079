"""Vectors. Their length changes how fast they are worked on, and nothing else."""
