"""Matrices: solving, linear programmes, projections and singular values."""
