"""Giving each claim its verdict, and saying why."""
