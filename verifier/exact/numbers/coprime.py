"""Whole numbers as products of powers of numbers that share no factor. These come from gcds, with no factoring."""

import math
from collections.abc import Iterable, Iterator, Sequence

from flint import fmpz

from verifier.exact import limits

_FEW_FACTORS = 64
"""A product of more numbers is taken by halves, so that few of its multiplications are long."""


def over_coprime_base(numbers: Iterable[fmpz]) -> dict[fmpz, dict[fmpz, int]]:
    """For each positive number, the power of each member of the base in it.

    >>> over_coprime_base([fmpz(35 * 4), fmpz(35**2)])
    {140: {2: 2, 35: 1}, 1225: {35: 2}}
    """
    powers: dict[fmpz, dict[fmpz, int]] = {number: {} for number in sorted(numbers)}
    limits.TYPED_WORK.check(sum(number.bit_length() for number in powers))
    above_one = [number for number in powers if number > 1]
    for number, member in _sharing(above_one, sorted(map(_least_root, _base(above_one)))):
        powers[number][member] = _divided_out(number, member)[0]
    return powers


def _base(numbers: Sequence[fmpz]) -> list[fmpz]:
    """A coprime base of the numbers, made by merging the bases of their two halves.

    A prime divides at most one member of each. So the primes that two members share are found nowhere else, and their
    powers can be taken out of both and refined on their own.
    """
    if len(numbers) <= 1:
        return list(numbers)
    left, right = ({member: member for member in _base(half)} for half in _halves(numbers))
    shared = []
    for a, b in _sharing(list(left), list(right)):
        common = a.gcd(b)
        of_a, of_b = _part_made_of(a, common), _part_made_of(b, common)
        left[a], right[b] = left[a] // of_a, right[b] // of_b
        shared += _refined(of_a, of_b)
    return [member for member in (*left.values(), *right.values(), *shared) if member > 1]


def _refined(*numbers: fmpz) -> list[fmpz]:
    """A coprime base of a few numbers. Two that share a factor are replaced by their gcd and by what is left of each.

    Each replacement makes the product of all the numbers smaller, so the loop ends.
    """
    base: list[fmpz] = []
    waiting = list(numbers)
    while waiting:
        number = waiting.pop()
        if other := next((member for member in base if member.gcd(number) > 1), None):
            base.remove(other)
            common = other.gcd(number)
            waiting += [common, _divided_out(other, common)[1], _divided_out(number, common)[1]]
        elif number > 1:
            base.append(number)
    return base


def _sharing(numbers: Sequence[fmpz], others: Sequence[fmpz]) -> Iterator[tuple[fmpz, fmpz]]:
    """The pairs with a common factor. One gcd with a product rules out many pairs at once."""
    product = _product(others)
    numbers = [number for number in numbers if number.gcd(product) > 1]
    if len(others) == 1:
        yield from ((number, product) for number in numbers)
    elif numbers:
        for half in _halves(others):
            yield from _sharing(numbers, half)


def _halves(numbers: Sequence[fmpz]) -> tuple[Sequence[fmpz], Sequence[fmpz]]:
    return numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]


def _product(numbers: Sequence[fmpz]) -> fmpz:
    return math.prod(numbers if len(numbers) <= _FEW_FACTORS else map(_product, _halves(numbers)), start=fmpz(1))


def _divided_out(number: fmpz, factor: fmpz) -> tuple[int, fmpz]:
    """How often the factor divides the number, and what is left."""
    if number % factor:
        return 0, number
    pairs, rest = _divided_out(number // factor, factor * factor)
    return (2 * pairs + 1, rest) if rest % factor else (2 * pairs + 2, rest // factor)


def _part_made_of(number: fmpz, factor: fmpz) -> fmpz:
    """The greatest divisor of `number` whose primes all divide `factor`, which must itself divide `number`."""
    while (larger := number.gcd(factor * factor)) != factor:
        factor = larger
    return factor


def _least_root(number: fmpz) -> fmpz:
    """The number's smallest whole root of low degree. With 2 in the base in place of 4, √4 is seen to be whole."""
    for degree in range(2, limits.DEGREE.most if number.is_perfect_power() else 0):
        while (root := number.root(degree)) ** degree == number:
            number = root
    return number
