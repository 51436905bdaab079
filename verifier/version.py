"""The version, for the layers that print it."""

__version__ = "0.3.0"
