"""Users' text: case files, Markdown pages, tables and typed answers. None of it is ever evaluated as code."""
