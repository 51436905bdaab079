"""A number as a sum of terms in which like terms are collected, for the ties that no bounds can settle.

The terms depend on the arithmetic that made a number, and not on the order of a sum or on how its vector was held. So
a million equal roots are one term, and log 2 − log 2 is none.
"""

import heapq
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from weakref import WeakValueDictionary

from flint import fmpq

from verifier.exact import limits
from verifier.exact.numbers.rationals import sum_in_pairs
from verifier.exact.numbers.scalars import Scalar

Monomial = frozenset[tuple["Atom", int]]
"""A product of atoms, each with its power."""
Terms = dict[Monomial, fmpq]
"""The coefficient of each monomial, which is never 0."""
ScalarFunction = Callable[[Scalar], Scalar]

_NO_ATOMS: Monomial = frozenset()
_MOST_TERMS = 16
"""A longer sum is put in brackets, so that using it on each row of a table costs no more than a single term does."""

_ATOMS: "WeakValueDictionary[object, Atom]" = WeakValueDictionary()
_ATOMS_LOCK = threading.Lock()


class Atom:
    """A function of some terms, or with no function, the terms in brackets. Atoms are equal if they are one object."""

    def __init__(self, function: ScalarFunction | None, argument: Terms, *, is_root: bool = False) -> None:
        self.function, self.argument, self.is_root = function, argument, is_root
        self.depth: int = 1 + max((atom.depth for monomial in argument for atom, _ in monomial), default=0)
        self.value: Scalar | None = None


def constant(value: fmpq) -> Terms:
    return _bracketed_if_long({_NO_ATOMS: value} if value else {})


def constant_in(terms: Terms) -> fmpq | None:
    """Their value, if they have no atom."""
    return None if any(terms) else terms.get(_NO_ATOMS, fmpq(0))


def opaque(number: Scalar) -> Terms:
    """A number of which nothing is known but its bounds, so that it is like no other."""
    return _alone(Atom(lambda _: number, {}))


def call(function: ScalarFunction | None, argument: Terms, *, is_root: bool = False) -> Terms:
    key = function, frozenset((monomial, factor.p, factor.q) for monomial, factor in argument.items())
    with _ATOMS_LOCK:
        return _alone(_ATOMS.setdefault(key, Atom(function, argument, is_root=is_root)))


def _alone(atom: Atom) -> Terms:
    return {frozenset({(atom, 1)}): fmpq(1)}


def _bracketed_if_long(terms: Terms) -> Terms:
    is_long = len(terms) > _MOST_TERMS or any(factor.height_bits() > limits.LONG_VALUE for factor in terms.values())
    return call(None, terms) if is_long else terms


def added(parts: Iterable[tuple[Terms, int | fmpq]]) -> Terms:
    """The sum of the parts, each times its factor."""
    like: dict[Monomial, list[fmpq]] = defaultdict(list)
    for terms, times in parts:
        for monomial, factor in terms.items():
            like[monomial].append(factor * times)
        limits.TERMS.check(len(like))
    return _bracketed_if_long(_collected(like))


def _collected(like: dict[Monomial, list[fmpq]]) -> Terms:
    return {monomial: factor for monomial, factors in like.items() if (factor := sum_in_pairs(factors))}


def multiplied(left: Terms, right: Terms) -> Terms:
    return added((_product(a, b), x * y) for a, x in left.items() for b, y in right.items())


def _product(left: Monomial, right: Monomial) -> Terms:
    if not (left and right):
        return {left or right: fmpq(1)}
    powers = Counter(dict(left))
    powers.update(dict(right))
    # A root never stays squared, so each side has it to the power 1 or −1.
    squares = {atom: power for atom, power in powers.items() if atom.is_root and abs(power) == 2}
    terms = {frozenset((atom, power) for atom, power in powers.items() if power and atom not in squares): fmpq(1)}
    for root, power in squares.items():
        terms = multiplied(terms, root.argument if power > 0 else inverted(root.argument))
    return terms


def inverted(terms: Terms) -> Terms:
    """One over a number that is not 0."""
    ((monomial, factor),) = (terms if len(terms) == 1 else call(None, terms)).items()
    return {frozenset((atom, -power) for atom, power in monomial): 1 / factor}


def without_brackets(terms: Terms) -> Terms:
    """The outermost brackets are opened first, so that each is opened once, however many others hold it."""
    like: dict[Monomial, list[fmpq]] = defaultdict(list)
    waiting: list[tuple[int, int, Monomial, Atom]] = []
    arrivals = count()

    def add(part: Terms, times: fmpq) -> None:
        for monomial, factor in part.items():
            if len(monomial) == 1 and monomial not in like:
                ((atom, power),) = monomial
                if power == 1 and atom.function is None:
                    heapq.heappush(waiting, (-atom.depth, next(arrivals), monomial, atom))
            like[monomial].append(factor * times)
        limits.TERMS.check(len(like))

    add(terms, fmpq(1))
    while waiting:
        *_, monomial, brackets = heapq.heappop(waiting)
        if times := sum_in_pairs(like.pop(monomial)):
            add(brackets.argument, times)
    return _collected(like)
