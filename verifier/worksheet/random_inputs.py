"""Random inputs: boundaries for testing float code, and numbers like a case's own for new exercises."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeVar

from verifier.exact import HALF, Scalar, is_vector
from verifier.exact.numbers.digits import decimal_places
from verifier.exact.numbers.rationals import read_digits
from verifier.values import kinds

T = TypeVar("T")

Given = dict[str, Any]
"""The keyword arguments of a problem."""


@dataclass(frozen=True)
class Draw:
    """Every choice comes from `integer`, which takes both ends. The first options are the simplest."""

    integer: Callable[[int, int], int]
    wanted: frozenset[str] = frozenset()
    """The inputs, columns and quantities that a probe is about, such as `records.weight`."""
    is_large: bool = False
    kept: frozenset[str] = frozenset()
    """The inputs that a new exercise takes over from the old one."""

    def wants(self, *names: str) -> bool:
        """Whether any of these, or a part of one, is wanted."""
        return any(re.match(rf"{re.escape(name)}\b", path) for name in names for path in self.wanted)

    def optional(self, table: str = "", **makers: Callable[[], object]) -> Given:
        """Draws only the wanted ones among these inputs, or among these columns of `table`."""
        return {name: make() for name, make in makers.items() if self.wants(f"{table}.{name}" if table else name)}

    def large(self, counts: Any, most: int = 2**31) -> Any:
        """Counts as they are, or now and then so large that their products or sums pass 32 bits."""
        if not self.is_large:
            return counts
        factor = min(self.choice(50_000, 10**7, 2**31), most)

        def scaled(part: Any) -> Any:
            return list(map(scaled, part)) if isinstance(part, list) else part * factor

        return scaled(counts)

    def reals(self, size: int) -> list[Fraction]:
        """Short decimals of either sign, with ties and zeros."""
        unit = self.choice(1, 1, 10)
        return [Fraction(n, unit) for n in self.integers(-3, 6, size)]

    def of_kind(self, kind: object) -> object:
        """One number or word, or None for any other kind."""
        if isinstance(kind, kinds.Choice):
            return self.choice(*kind.words)
        if not isinstance(kind, kinds.Number):
            return None
        if kind.whole:
            return self.integer(1, 4)
        if kind.high <= 1:
            return kind.high * self.probability(zero=not kind.open_low, one=not kind.open_high)
        return self.reals(1)[0] if kind.low < 0 else Fraction(self.integer(1, 40), 10)

    def choice(self, *options: T) -> T:
        return options[self.integer(0, len(options) - 1)]

    def integers(self, low: int, high: int, size: int) -> list[int]:
        return [self.integer(low, high) for _ in range(size)]

    def counts(self, most: int, size: int) -> list[int]:
        """Counts from 0 to `most`, of which at least one is positive."""
        counts = self.integers(0, most, size)
        return counts if any(counts) else [*counts[:-1], 1]

    def sample(self, options: Sequence[T], size: int) -> list[T]:
        left = list(options)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(size)]

    def probability(self, *, zero: bool = True, one: bool = True) -> Fraction:
        """A short decimal from 0 to 1, often at or next to an end."""
        whole = self.choice(10, 4, 100, 1000, 100_000)
        least, most = int(not zero), whole - (not one)
        return Fraction(self.choice(least, most) if self.integer(0, 1) else self.integer(least, most), whole)

    def probabilities(self, size: int, *, one: bool = True) -> list[Fraction]:
        return [self.probability(one=one) for _ in range(size)]

    def partition(self, whole: int, parts: int) -> list[int]:
        """Counts with this total, of which some are often 0."""
        return [high - low for low, high in pairwise([0, *sorted(self.integers(0, whole, parts - 1)), whole])]

    def distribution(self, size: int, *, positive: bool = False) -> list[Fraction]:
        """Shares that sum to 1, as short decimals. Some are often 0, unless `positive` is set."""
        whole = self.choice(*(whole for whole in (4, 10, 20, 100) if whole >= size))
        return [Fraction(count + positive, whole) for count in self.partition(whole - size * positive, size)]

    def round_shares(self, size: int) -> list[Fraction]:
        """Positive shares that sum to 1, in tenths if there are few."""
        units = 10 if size < 6 else 100 * (size // 100 + 1)
        return [Fraction(part + 1, units) for part in self.partition(units - size, size)]

    def like(self, old: Any, kind: object, typed: object = None) -> Any:
        """A value of the same shape, size and style. `kind` reads its innermost parts, and `typed` is its text."""
        if isinstance(old, dict):
            texts = list(typed.values()) if isinstance(typed, Mapping) else [None] * len(old)
            return {key: self.like(old[key], kind, text) for key, text in zip(old, texts, strict=True)}
        if not is_vector(old):
            return "unknown" if old is None else self._near(old, kind, str(typed))
        entries: list[Any] = list(old)
        texts = list(kinds.entries(typed)) if kinds.is_list(typed) else [None] * len(old)
        new = [self.like(entry, kind, text) for entry, text in zip(entries, texts, strict=True)]
        if is_vector(old[0]) or None in entries:
            return new
        if kind in (kinds.distribution, kinds.counts):  # The largest takes up the rest.
            new[entries.index(max(entries))] += sum(entries) - sum(new)
            return new
        if all(entry in (0, 1) for entry in entries):
            return self.sample(entries, len(entries))
        return sorted(new) if len(entries) > 2 and entries == sorted(entries) else new

    def _near(self, old: Scalar, kind: object, typed: str) -> Scalar:
        """About half to twice a whole number. A share stays on its side of one half, and near to 0 or 1 if it was."""
        is_at_most_one = isinstance(kind, kinds.Number) and kind.high == 1
        if not isinstance(old, Fraction | int) or old == 0 or (old == 1 and is_at_most_one):
            return old
        if old < 0:
            return -self._near(-old, kind, typed)
        if HALF < old < 1:
            return 1 - self._near(1 - old, kind, typed)
        low = Fraction(old) / 2
        high = min(2 * old + Fraction(1, 20) * (old >= Fraction(1, 20)), HALF) if old < 1 else old * Fraction(3, 2) + 1
        digits = read_digits(typed) if "." in typed else None
        places = decimal_places(digits.unit if digits else Fraction(old))
        if "/" in typed or places is None:
            denominators = {old.denominator, 2 * old.denominator, *range(2, 7), 8, 10}
            unit = Fraction(1, self.choice(*sorted(denominators)))
        else:
            unit = Fraction(10) ** (-places if places else len(str(old)) - len(str(old).rstrip("0")))
            # A round number would have few neighbours, so finer steps are taken now and then.
            is_whole = places == 0 and unit == 1
            unit /= 1 if is_whole or old > 20 * unit else self.choice(1, 1, 2, 2, 10)
        if old == HALF:
            high = 1 - low
        first, last = math.ceil(max(low, unit if old < 1 else 1) / unit), math.floor(high / unit)
        return unit * self.integer(first, last) if first <= last else old


def whole_ranks(most: int) -> list[tuple[int, Fraction]]:
    """Every n up to `most` and share in whole percent whose product is a whole number, smallest first."""
    return [(n, Fraction(k, 100)) for n in range(2, most + 1) for k in range(1, 100) if n * k % 100 == 0]
