"""Expressions: one tree, from the parser or the tracer to its value and to the two printers.

>>> tree = parse(r"\\frac{1}{2} + 0.25").children[0]
>>> evaluate(tree, lambda name, node: 0), plain(tree), latex(tree)
(Fraction(3, 4), '1/2 + 0.25', '\\\\frac{1}{2} + 0.25')
"""

from verifier.expressions.evaluation import evaluate
from verifier.expressions.grammar import parse
from verifier.expressions.printers import latex, plain
from verifier.expressions.tree import Node, Unreadable
from verifier.expressions.values import expression_of, label_text, value_text
