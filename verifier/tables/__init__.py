"""Files and data frames as typed columns. Every row and column is used, listed as left out, or refused."""

from verifier.tables.opening import open_table, read_table
from verifier.tables.table import Table

__all__ = ["Table", "open_table", "read_table"]
