"""Exercises for students: sheets, grades, a gradebook, and the practice site."""
