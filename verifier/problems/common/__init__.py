"""Formulas that several problems share."""
