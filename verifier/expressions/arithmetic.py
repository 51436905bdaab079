"""What the operators and functions of a formula do to plain values: numbers, labels, vectors and matrices."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpz

from verifier import exact
from verifier.exact import HALF, ZERO, Infinity, Matrix, Scalar, Undecided, Undefined, Value, Vector, is_vector, limits
from verifier.exact.linalg import matrices
from verifier.expressions.forms import Misfit, shape_text
from verifier.expressions.labels import identity, numbered_apart
from verifier.messages import Message

RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_WORD_BITS = 32
"""flint takes numbers shorter than this on any machine. It is used since Python's `comb` takes quadratic time."""
_EQUALITIES = {"==": operator.eq, "!=": operator.ne}


def is_matrix(value: Value) -> bool:
    return is_vector(value) and len(value) > 0 and is_vector(value[0])


def shape_of(value: Value) -> tuple[int, ...]:
    return (len(value), *(shape_of(value[0]) if len(value) else ())) if is_vector(value) else ()


def flattened(value: Value) -> Sequence[Value]:
    """All the entries, row by row."""
    if (isinstance(value, tuple | list) and any(map(is_vector, value))) or is_matrix(value):
        return tuple(exact.scalars_of(value))
    return value if is_vector(value) else (value,)


def number(value: Value) -> Scalar:
    if is_vector(value):
        raise Misfit("found {0}, but needs {1}", shape_text(shape_of(value)), Message("a single value"))
    if isinstance(value, str):
        raise Misfit("{0} is a label, not a number; a test such as (... == {0}) gives 1 or 0", value)
    if isinstance(value, bool):
        raise Misfit("{0} is not a number", str(value).lower())
    if isinstance(value, Undefined):
        value.spread()
    return value + ZERO if isinstance(value, int) else value


def numbers(value: Value) -> Vector:
    """A vector's entries, in the form that is quickest to compute with."""
    if not is_vector(value):
        return (number(value),)
    return exact.as_numbers(value) or tuple(map(number, value))


def by_row(operation: Callable[..., Value], *operands: Value) -> Value:
    """An operation on vectors and single values, applied to matrices one row at a time."""
    arrays = list(filter(is_vector, operands))
    for other in arrays:  # Rows of uneven length can be compared only now.
        if shape_of(other) != shape_of(arrays[0]):
            raise Misfit("the shapes differ: {0} and {1}", *(shape_text(shape_of(x)) for x in (arrays[0], other)))
    if arrays and is_matrix(arrays[0]):
        return tuple(by_row(operation, *(x[i] if is_vector(x) else x for x in operands)) for i in range(len(arrays[0])))
    converted = [exact.as_numbers(x) if is_vector(x) else x for x in operands]
    doubtful = (x for x, numeric in zip(operands, converted, strict=True) if numeric is None and is_vector(x))
    holes = {row: entry for vector in doubtful for row, entry in undefined_entries(vector).items()}
    if not holes:
        return operation(*(x if numeric is None else numeric for x, numeric in zip(operands, converted, strict=True)))
    # An undefined entry, such as the precision of a class that is never predicted, leaves the other entries defined.
    others = [row for row in range(len(arrays[0])) if row not in holes]
    rest = operation(*(exact.picked(x, others) if is_vector(x) else x for x in operands)) if others else ()
    return exact.merged(len(arrays[0]), [(others, rest), (list(holes), tuple(holes.values()))])


def undefined_entries(vector: Sequence[Value]) -> dict[int, Undefined]:
    if exact.as_numbers(vector) is not None:
        return {}
    return {row: entry for row, entry in enumerate(vector) if type(entry) is Undefined}


def each(operation: Callable[..., Scalar | int]) -> Callable[..., Value]:
    """An operation on numbers, made to work on each entry, with a single number standing for all."""

    def on_entries(*operands: Value) -> Value:
        return exact.broadcast(operation, *operands) if any(map(is_vector, operands)) else operation(*operands) + ZERO

    return on_numbers(on_entries)


def each_counted(operation: Callable[..., Scalar | int]) -> Callable[..., Value]:
    """Like `each`, for an operation that can make long values from short ones. It stops at the limit on work."""

    def on_entries(*operands: Value) -> Value:
        work = 0

        def counted(*entries: Scalar) -> Scalar:
            nonlocal work
            bits = exact.bulk(value := operation(*entries) + ZERO)[0]
            limits.TYPED_WORK.check(work := work + (bits if bits > limits.LONG_VALUE else 0))
            return value

        return each(counted)(*operands)

    return on_entries


def require_room(bits: int, count: int) -> None:
    limits.TYPED_BITS.check(bits)
    limits.VECTOR_ENTRIES.check(count)
    limits.VECTOR_BITS.check(bits * count)
    limits.TYPED_WORK.check(bits * count if bits > limits.LONG_VALUE else 0)


def power(base: Value, exponent: Value) -> Value:
    operand, exponents = numbers(base) if is_vector(base) else number(base), numbers(exponent)
    if not all(map(_is_whole, exponents)):
        return each(exact.power)(operand, exponent)
    limits.EXPONENT.check(longest := int(max(map(abs, exponents), default=0)))
    require_room(exact.bulk(operand)[0] * longest, max(len(exponents), exact.bulk(operand)[1]))
    if is_vector(exponent):
        return each(lambda x, n: x ** int(n))(operand, exponents)
    whole = int(exponents[0])
    return exact.broadcast(operator.pow, operand, whole) if is_vector(operand) else operand**whole


def _is_whole(value: Scalar) -> bool:
    try:
        return value.denominator == 1
    except Undecided:
        return False


def whole_number(value: Value, needed: Message) -> int:
    """Raises `Undefined` with `needed` for a fraction, an irrational or an infinity. A symbol may raise `Undecided`."""
    if isinstance(exactly := number(value), Infinity) or (whole := math.floor(exactly)) != exactly:
        raise Undefined(needed)
    return whole


def rounded(value: Value, places: Value = ZERO) -> Value:
    """sign(x) · floor(|x| · 10^places + 1/2) / 10^places, built from operations that are quick on a long column."""
    needed = Message("round(x, places) needs a whole number of places")
    scale = power(Fraction(10), each(lambda count: whole_number(count, needed))(places))
    times = each(operator.mul)
    size = each(math.floor)(each(operator.add)(times(each(operator.abs)(value), scale), HALF))
    return each(lambda size, is_negative, scale: size * (1 - 2 * is_negative) / scale)(
        size, each(operator.lt)(value, ZERO), scale
    )


def factorial(n: Scalar) -> int:
    if (whole := whole_number(n, needed := Message("a factorial needs a whole number of 0 or more"))) < 0:
        raise Undefined(needed)
    limits.TYPED_BITS.check(whole * (whole.bit_length() - 2))  # n! is about (n/e)^n, so it has about this many bits.
    return math.factorial(whole)


def compared(sign: str, left: Value, right: Value) -> Value:
    """1 where the relation holds, and else 0."""
    kinds = [_kind_of(side) for side in (left, right)]
    if sign in _EQUALITIES and kinds[0] is kinds[1] is not Fraction:
        spellings = [str(word) for side in (left, right) for word in set(flattened(side))]
        key, codes = numbered_apart(spellings) or identity, dict[object, Fraction]()
        left, right = (
            _translated(side, lambda word: codes.setdefault(key(str(word)), Fraction(len(codes))))
            for side in (left, right)
        )
    elif str in kinds:
        left, right = (
            side if kind is Fraction else _numbered(side) for side, kind in zip((left, right), kinds, strict=True)
        )
    return each((RELATIONS | _EQUALITIES)[sign])(left, right)


def _kind_of(value: Value) -> type:
    first = value[0] if is_vector(value) and len(value) else value
    return str if isinstance(first, str) else bool if isinstance(first, bool) else Fraction


def _translated(words: Value, meaning: Callable[[Any], Fraction]) -> Value:
    if not is_vector(words):
        return meaning(words)
    meanings = {word: meaning(word) for word in set(words)}
    return tuple(map(meanings.__getitem__, words))


def _numbered(labels: Value) -> Value:
    """Reads labels as numbers. If both `1.1` and `1.10` occur, they are refused, since they would become equal."""
    spellings = list(map(str, dict.fromkeys(flattened(labels))))
    key = numbered_apart(spellings) or identity
    if word := next((word for word in spellings if isinstance(key(word), str)), None):
        advice = Message("a name means a quantity before a label, so rename a quantity that hides one")
        if key is not identity:
            advice = Message("as a number, it would be the same as another label")
        raise Misfit("a label such as {0} can only be equal or unequal to another label; {1}", word, advice)
    return _translated(labels, lambda word: Fraction(key(str(word))))


def truths(test: Value) -> Vector:
    """Numbers that are 0 where a test fails."""
    entries = flattened(test)
    return numbers(_translated(entries, Fraction) if _kind_of(entries) is bool else entries)


def on_numbers(operation: Callable[..., Value]) -> Callable[..., Value]:
    """An operation that takes vectors of numbers and single numbers, made to refuse anything else."""
    return lambda *operands: operation(*(numbers(x) if is_vector(x) else number(x) for x in operands))


def choose(n: Scalar, k: Scalar) -> int:
    needed = Message("choose(n, k) needs whole numbers, and n of 0 or more")
    n, k = (Fraction(whole_number(x, needed)) for x in (n, k))
    if n < 0:
        raise Undefined(needed)
    if (fewer := int(min(k, n - k))) < 0:
        return 0
    limits.TYPED_BITS.check(min(int(n), fewer * int(n).bit_length()))  # The result is at most 2^n, and at most n^k.
    return int(fmpz.bin_uiui(int(n), fewer)) if n.numerator.bit_length() < _WORD_BITS else math.comb(int(n), fewer)


def products(left: Value, right: Value) -> Vector:
    return exact.broadcast(operator.mul, numbers(left), numbers(right))


def running_totals(vector: Value) -> Value:
    """The totals are undefined from the first undefined entry on."""
    entries = flattened(vector) if is_vector(vector) else numbers(vector)
    if not (holes := undefined_entries(entries)):
        return exact.running_totals(numbers(entries))
    first = min(holes)
    return (*exact.running_totals(numbers(entries[:first])), *[holes[first]] * (len(entries) - first))


def matrix(value: Value) -> Matrix:
    """The value as a `Matrix`. The entries are not converted to numbers, so undefined ones are kept."""
    lines: Sequence[Any] = value if is_vector(value) else [number(value)]
    if len(set(map(shape_of, lines))) != 1:
        needed = Message("a matrix whose rows have one length")
        raise Misfit("found {0}, but needs {1}", shape_text([len(lines), None]), needed)
    return Matrix(lines)


def _square(value: Value) -> Matrix:
    square = Matrix(map(numbers, matrix(value)))
    # By Hadamard's bound, a minor has about as many bits as one entry from each row.
    require_room(exact.bulk(square)[0] * len(square), len(square) ** 2)
    return square


def inverse(value: Value) -> Value:
    if (found := matrices.inverse(_square(value))) is None:
        raise Undefined("the matrix is singular")
    return found


def determinant(value: Value) -> Value:
    return matrices.determinant(_square(value))


def matrix_product(left: Value, right: Value) -> Value:
    """The product of two matrices, or of a matrix and a vector on either side."""
    for side in (left, right):
        if isinstance(side, Undefined):
            side.spread()
    if not is_matrix(left):
        left, right = matrix(right).columns, left
    if not is_matrix(right):
        vector = exact.as_numbers(flattened(right)) or right
        return tuple(_dot(row, vector) for row in matrix(left))
    require_room(exact.bulk(left)[0] + exact.bulk(right)[0], shape_of(left)[0] * shape_of(right)[1])
    if undefined_entries(flattened(left)) or undefined_entries(flattened(right)):
        return Matrix([_dot(row, column) for column in matrix(right).columns] for row in matrix(left))
    return matrices.product(*(Matrix(map(numbers, matrix(side))) for side in (left, right)))


def _dot(left: Value, right: Value) -> Scalar:
    """One entry of a product, which is undefined only if its own row or column makes it so."""
    try:
        return exact.total(products(left, right))
    except Undefined as undefined:
        return undefined.with_traceback(None)
