"""Output: verdicts for the terminal and for machines, worked solutions, figures and result records."""
