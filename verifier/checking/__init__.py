"""The trusted core: whether each claim holds, with the evidence as data. It puts nothing into words."""
