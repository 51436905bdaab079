"""Writing cases and pages: templates, the reference, refreshed answers and new exercises."""
