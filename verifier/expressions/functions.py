"""The table of functions. The grammar, the printers, the messages and the manual all follow from it."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from verifier import exact
from verifier.exact import HALF, Value
from verifier.exact.numbers import distributions
from verifier.expressions import arithmetic, rules, statistics
from verifier.expressions.arithmetic import each, each_counted, on_numbers
from verifier.expressions.rules import entrywise, reduction, reduction_of_pairs
from verifier.expressions.terms import Term
from verifier.expressions.tree import KEYWORDS
from verifier.messages import Message


@dataclass(frozen=True)
class Function:
    name: str
    parameters: str
    """Such as `x, places=0`."""
    rule: Callable[..., Term]
    """A function of `rules`, which says which shapes fit, and what becomes of their labels and counts."""
    compute: Callable[..., Value]
    means: str
    """The description in the manual."""
    latex: str = ""
    """Its LaTeX, with `#1` and `#2` for the arguments. If this is empty, it is printed as a name with brackets."""
    other_names: tuple[str, ...] = ()
    is_reserved: bool = False
    """Whether its name can be nothing else. Such a function needs no brackets, as in `log 2`."""
    takes_a_list: bool = False
    """Whether several arguments stand for one vector, as in `mean(4, 6)`."""
    of_two: Callable[..., Value] | None = None
    """If set, several arguments are instead combined two at a time, entry by entry, as in `min(u, v)`."""
    of_groups: rules.OfGroups | None = None
    """A quicker way for `by=`, which gives the results of all the groups at once."""
    advice: str = ""
    """The message for a call with the wrong number of arguments."""

    @cached_property
    def defaults(self) -> dict[str, int | None]:
        """Each parameter, with its default if it has one."""
        parameters = (parameter.strip().partition("=") for parameter in self.parameters.split(","))
        return {name: int(default) if default else None for name, _, default in parameters}

    @property
    def least(self) -> int:
        return list(self.defaults.values()).count(None)

    @property
    def outranks_a_name(self) -> bool:
        """Whether `mean(x)` calls the function even where a case defines `mean`. If not, such a call is refused."""
        return self.is_reserved or self.name in _OUTRANKING


_OUTRANKING = ("mean", "sd", "size", "sort", "cumsum", "floor", "ceil", "choose", "dot", "where", "inv", "det")


def _log_to(base: int) -> Callable[..., Value]:
    return lambda x: each(exact.log_base)(x, base)


# fmt: off
_TABLE = (
    Function("abs", "x", entrywise, each(operator.abs), "The absolute value, also written in bars",
             r"\left| #1 \right|", is_reserved=True, takes_a_list=True),
    Function("sqrt", "x", entrywise, each(exact.sqrt), "The square root", r"\sqrt{#1}", is_reserved=True),
    Function("root", "x, n", entrywise, each(exact.root), r"The n-th root, also written `\sqrt[3]{x}`",
             r"\sqrt[#2]{#1}"),
    Function("log", "x", entrywise, each(exact.log), "The natural logarithm", other_names=("ln",), is_reserved=True,
             advice=Message("log is the natural logarithm; for another base b, write log(x)/log(b)")),
    Function("log2", "x", entrywise, _log_to(2), r"The logarithm to base 2, also written `\log_2 x`",
             r"\log_2\left( #1 \right)"),
    Function("log10", "x", entrywise, _log_to(10), "The logarithm to base 10", r"\log_{10}\left( #1 \right)"),
    Function("exp", "x", entrywise, each(exact.exp), "The exponential, also written `e^x`", is_reserved=True),
    Function("floor", "x", entrywise, each(math.floor), "The whole number at or below x"),
    Function("ceil", "x", entrywise, each(math.ceil), "The whole number at or above x"),
    Function("round", "x, places=0", entrywise, arithmetic.rounded, "A half is rounded away from zero."),
    Function("factorial", "n", entrywise, each_counted(arithmetic.factorial), "Also written `n!`", "#1!"),
    Function("choose", "n, k", entrywise, each_counted(arithmetic.choose),
             r"The binomial coefficient, or `\binom{n}{k}`", r"\binom{#1}{#2}"),
    Function("where", "test, a, b", rules.choice, arithmetic.truths,
             "`a` where the test holds, and else `b`. Only the chosen branch is computed."),

    Function("sum", "v", reduction, statistics.total, "The total",
             is_reserved=True, takes_a_list=True, of_groups=statistics.totals),
    Function("prod", "v", reduction, statistics.product, "The product", takes_a_list=True),
    Function("size", "v", reduction, statistics.size, "The number of entries",
             takes_a_list=True, of_groups=statistics.sizes),
    Function("mean", "v", reduction, statistics.mean, "The mean", takes_a_list=True, of_groups=statistics.means),
    Function("var", "v", reduction, statistics.variance, "The variance, with n − 1", takes_a_list=True),
    Function("sd", "v", reduction, lambda sample: exact.sqrt(statistics.variance(sample)),
             "The standard deviation, with n − 1", takes_a_list=True),
    Function("median", "v", reduction, lambda sample: statistics.quantile(sample, HALF),
             "The middle entry, or the mean of the two in the middle", takes_a_list=True),
    Function("quantile", "v, p", reduction, statistics.quantile,
             "Interpolated between the sorted entries, as numpy and R do by default. `p` may be a vector."),
    Function("min", "v", reduction, statistics.least,
             "The least entry. For two vectors, `min(u, v)` is their minimum entry by entry.",
             is_reserved=True, of_two=on_numbers(exact.lesser)),
    Function("max", "v", reduction, statistics.greatest, "Like `min`, for the greatest",
             is_reserved=True, of_two=on_numbers(exact.greater)),
    Function("dot", "u, v", reduction_of_pairs, statistics.dot, "The dot product"),
    Function("cov", "u, v", reduction_of_pairs, statistics.covariance, "The covariance, with n − 1"),
    Function("corr", "u, v", reduction_of_pairs, statistics.correlation, "Pearson's correlation"),

    Function("argmin", "v", rules.label_of, statistics.least, "The label of the least entry, or all that tie",
             takes_a_list=True),
    Function("argmax", "v", rules.label_of, statistics.greatest, "The same for the greatest", takes_a_list=True),
    Function("rank", "v", rules.ranking, statistics.ranks, "The ranks, from 1 upwards. Ties share their mean rank.",
             takes_a_list=True),
    Function("sort", "v", rules.sorting, on_numbers(exact.ascending), "The entries in ascending order",
             takes_a_list=True),
    Function("cumsum", "v", rules.running, arithmetic.running_totals, "The running totals", takes_a_list=True),
    Function("inv", "A", rules.inverting, arithmetic.inverse, "The inverse of a matrix"),
    Function("det", "A", rules.of_a_square, arithmetic.determinant, "The determinant"),

    Function("pnorm", "x, mean=0, sd=1", entrywise, each(distributions.pnorm),
             "The chance that a normal variable is at most x", r"\Phi\left( #1 \right)", other_names=("Phi", "Φ")),
    Function("qnorm", "p, mean=0, sd=1", entrywise, each(distributions.qnorm), "The x at which `pnorm` is p",
             r"\Phi^{-1}\left( #1 \right)", other_names=("Phi^{-1}", "Phi^-1", "Φ^{-1}", "Φ^-1", "Φ⁻¹")),
    Function("pt", "x, df", entrywise, each(distributions.pt),
             "The chance that Student's t is at most x. The degrees of freedom need not be whole, and may be `inf`."),
    Function("qt", "p, df", entrywise, each(distributions.qt), "The x at which `pt` is p"),
    Function("pchisq", "x, df", entrywise, each(distributions.pchisq),
             "The chance that a chi-squared variable is at most x"),
    Function("qchisq", "p, df", entrywise, each(distributions.qchisq), "The x at which `pchisq` is p"),
    Function("pf", "x, df1, df2", entrywise, each(distributions.pf),
             "The chance that an F ratio is at most x. `df2` may be `inf`."),
    Function("qf", "p, df1, df2", entrywise, each(distributions.qf), "The x at which `pf` is p"),
    Function("pbeta", "x, a, b", entrywise, each(distributions.pbeta), "The chance that a beta variable is at most x"),
    Function("qbeta", "p, a, b", entrywise, each(distributions.qbeta), "The x at which `pbeta` is p"),
    Function("dbinom", "k, n, p", entrywise, each(distributions.dbinom), "The chance of k successes in n trials"),
    Function("pbinom", "k, n, p", entrywise, each(distributions.pbinom), "The chance of at most k"),
    Function("dpois", "k, rate", entrywise, each(distributions.dpois), "The chance that a Poisson count is k"),
    Function("ppois", "k, rate", entrywise, each(distributions.ppois), "The chance that it is at most k"),
)
# fmt: on

FUNCTIONS = {name: function for function in _TABLE for name in (function.name, *function.other_names)}

RESERVED = (*KEYWORDS, *(name for name, function in FUNCTIONS.items() if function.is_reserved))
"""The words that can name nothing else."""
