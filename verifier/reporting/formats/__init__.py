"""One writer per format. Each takes the blocks of a document, and keeps users' text from being read as markup."""

from collections.abc import Callable

from verifier.reporting.document import Picture

Attach = Callable[[Picture, str], str | None]
"""Saves a picture in a file of some kind beside the document, and gives its name. None if there is no such place."""
