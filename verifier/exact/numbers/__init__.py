"""Single values: fractions, infinity, the undefined value, and enclosures of what is irrational."""
