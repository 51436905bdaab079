"""Users' values, one at a time: labels, the kinds of input, and the errors that refuse them."""
