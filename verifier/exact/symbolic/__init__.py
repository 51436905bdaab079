"""Values that depend on symbols, and the search that decides a claim over their whole range."""
