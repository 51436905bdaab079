"""The rules by which operands make a term: which shapes fit, and how labels and counts pass to the result."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce

from verifier import exact
from verifier.exact import Ranking, Scalar, Undecided, Undefined, Value, Vector, limits
from verifier.expressions import arithmetic, statistics
from verifier.expressions.evaluation import evaluate, in_shape, work_out
from verifier.expressions.forms import Axis, Borrowed, Form, Misfit, are_words
from verifier.expressions.grouping import Grouping
from verifier.expressions.labels import identity, numbered_apart
from verifier.expressions.statistics import Observations
from verifier.expressions.terms import Compute, Conditional, Entrywise, Term, constant, in_one_order, reordered
from verifier.expressions.tree import Unreadable
from verifier.messages import Message


def _paired(left: Form, right: Form) -> Form:
    if not (left.axes and right.axes):
        return left if left.axes else right
    if not left.fits(right):
        raise Misfit("the shapes differ: {0} and {1}", left.text, right.text)
    _require_one_table(left, right)
    for mine, theirs in zip(left.axes, right.axes, strict=True):
        if label := mine.misplaced_in(theirs):
            raise Misfit(
                "both sides have the label {0}, but their other labels differ, so they cannot be paired", label
            )
    axes = tuple(map(Axis.paired_with, left.axes, right.axes))
    return Form(axes, left.is_row or right.is_row, left.is_as_written or right.is_as_written)


def _require_one_table(left: Form, right: Form) -> None:
    for mine, other in ((left, right), (right, left)):
        theirs = other.axes[0].counts if other.axes else mine.counts
        if mine.counts and not (theirs and theirs.of_rows is mine.counts.of_rows):
            raise _counts_misfit(mine, Message("pairing them with a list from elsewhere"))


def require_comparable(left: Form, right: Form, start: int) -> None:
    """Refuses the two sides of a claim if their labels or counts clash. Different shapes only make them unequal."""
    try:
        _paired(left, right) if left.fits(right) else _require_one_table(left, right)
    except Misfit as misfit:
        raise Unreadable(misfit.message, start) from None


def for_equality(left: Term, right: Term, start: int) -> list[Term]:
    """Prepares the sides of `==` or `!=`. Of the labels 3.1 and 3.10, "3.1" picks one, and a bare 3.1 is refused."""
    sides = [left, right]
    for i, (side, other) in enumerate(((left, right), (right, left))):
        if other.form.axes or not (labels := side.as_labels()):
            continue
        if isinstance(value := evaluate(other), str):
            sides[i] = Term(side.form, partial(tuple, labels)) if side.form.axes else side
        elif len(alike := sorted(label for label in set(labels) if identity(label) == value)) > 1:
            raise Unreadable(Message("this number may mean the label {0} or {1}; put it in quotes", *alike[:2]), start)
    return sides


def _counts_misfit(form: Form, operation: str) -> Misfit:
    assert form.counts is not None
    return Misfit(
        "the rows of {0} have counts, so {1} has no one meaning; write each row out", form.counts.table, operation
    )


def _require_uncounted(term: Term, operation: str) -> None:
    if term.form.counts:
        raise _counts_misfit(term.form, operation)


def _require_vector(term: Term) -> Axis:
    if len(term.form.axes) != 1:
        raise Misfit("found {0}, but needs {1}", term.form.text, Message("a vector"))
    return term.form.axes[0]


def entrywise(compute: Compute, *operands: Term) -> Term:
    """`compute` takes vectors of one length, and single values that stand for every entry."""
    terms = in_one_order(operands)
    form = reduce(_paired, (term.form for term in terms))
    return Entrywise(form, partial(arithmetic.by_row, compute) if form.axes else compute, tuple(terms))


def choice(compute: Compute, *operands: Term) -> Term:
    whole = entrywise(compute, *operands)
    if operands[0].form.axes and None in whole.form.shape[1:]:
        raise Misfit("found {0}, but needs {1}", whole.form.text, Message("a matrix whose rows have one length"))
    tables = [term.form for term in operands if term.form.axes and term.form.axes[0].counts]
    if not operands[0].form.axes and len({form.is_as_written for form in tables}) > 1:
        raise Misfit("one branch is computed from `count` and the other is not; put the sum or mean inside each branch")
    return Conditional(whole.form, compute, whole.operands)


def _from_values(make: Callable[..., Term], unknown: Form, *operands: Term) -> Term:
    """Makes a term whose shape depends on values. If they cannot be computed, the term raises when evaluated."""
    try:
        return make(*map(work_out, operands))
    except (Undefined, Undecided) as obstacle:

        def compute(obstacle: Exception = obstacle) -> Value:
            raise obstacle.with_traceback(None)

        return Term(unknown, compute)


def whole_numbers(first: Term, last: Term) -> Term:
    """The term of `a..b`. Each number labels itself, so `p[0]` is the entry for 0 of what is computed from `0..n`."""

    def make(*ends: Value) -> Term:
        low, high = (arithmetic.whole_number(end, Message("a..b needs whole numbers")) for end in ends)
        limits.VECTOR_ENTRIES.check(high - low + 1)
        numbers = range(low, high + 1)
        return Term(Form((Axis(len(numbers), (numbers,), is_range=True),)), lambda: arithmetic.numbers(numbers))

    for end in (first, last):
        _require_single(end)
    return _from_values(make, Form((Axis(None),)), first, last)


def _require_single(term: Term) -> None:
    if term.form.axes:
        raise Misfit("found {0}, but needs {1}", term.form.text, Message("a single value"))


OfGroups = Callable[[Observations, Ranking], Vector]


def reduction(
    compute: Compute, data: Term, *settings: Term, by: Sequence[Term] = (), of_groups: OfGroups | None = None
) -> Term:
    """`compute` gets the entries with their counts, and its result has neither their labels nor their counts."""
    return _reduced(compute, [data], settings, by, of_groups)


def reduction_of_pairs(compute: Compute, left: Term, right: Term, *, by: Sequence[Term] = ()) -> Term:
    for term in (left, right):
        _require_vector(term)
    return _reduced(compute, [left, right], (), by, None)


def _reduced(
    compute: Compute, data: Sequence[Term], settings: Sequence[Term], by: Sequence[Term], of_groups: OfGroups | None
) -> Term:
    for term in (*data, *by) if by else ():
        _require_vector(term)
    for term in settings:
        _require_uncounted(term, Message("a result for each of them"))
        if by or len(term.form.axes) > 1:
            _require_single(term)
    by = [Term(term.form, partial(tuple, labels)) if (labels := term.as_labels()) else term for term in by]
    columns = entrywise(tuple, *data, *by).operands
    data, by = columns[: len(data)], columns[len(data) :]
    counts = reduce(_paired, (term.form for term in data)).counts

    def samples(values: Sequence[Value]) -> list[Observations]:
        return [Observations.of(value, counts) for value in values[: len(data)]]

    def grouped(*keys: Value) -> Term:
        form = Form((groups := Grouping.of(keys)).axes)

        def by_group(*values: Value) -> Value:
            observed, rest = samples(values), values[len(data) :]
            if of_groups and exact.as_numbers(observed[0].cells) is not None:
                return in_shape(groups.in_place(of_groups(observed[0], groups.ranking)), form)
            results = groups.one_by_one(lambda rows: compute(*(sample.of_rows(rows) for sample in observed), *rest))
            return in_shape(groups.in_place(results), form)

        return Term(form, by_group, (*data, *settings))

    if by:
        return _from_values(grouped, Form((Axis(None),) * len(by)), *by)
    form = Form(tuple(Axis(axis.length, axis.namings) for term in settings for axis in term.form.axes))
    return Term(form, lambda *values: compute(*samples(values), *values[len(data) :]), (*data, *settings))


def ranking(compute: Callable[[Observations], Value], operand: Term) -> Term:
    """Each entry gets a result that depends on all the others, and so on their counts."""
    _require_vector(operand)
    form = replace(operand.form, is_row=False)
    return Term(form, lambda value: compute(Observations.of(value, form.counts)), (operand,))


def label_of(extreme: Callable[[Observations], Scalar], operand: Term) -> Term:
    """The label of an entry, or a list of all those that tie."""
    if len((axis := _require_vector(operand)).namings) > 1:
        raise Misfit("this pairs entries that have different labels, so none is the label of its extreme")

    def make(value: Value) -> Term:
        labels = tuple(axis.labels[i] for i in statistics.positions_of(extreme, Observations.of(value, None)))
        term = constant(labels[0] if len(labels) == 1 else labels)
        has_lookalikes = len(labels) == 1 and are_words(axis.labels) and numbered_apart(axis.labels)
        return replace(term, as_labels=lambda: axis.labels) if has_lookalikes else term

    return _from_values(make, Form(), operand)


def sorting(compute: Compute, operand: Term) -> Term:
    _require_uncounted(operand, Message("sorting them"))
    return Term(Form((Axis.numbered(_require_vector(operand).length),)), compute, (operand,))


def running(compute: Compute, operand: Term) -> Term:
    _require_uncounted(operand, Message("a running total"))
    _require_vector(operand)
    return Term(replace(operand.form, is_row=False), compute, (operand,))


def listed(*entries: Term) -> Term:
    """A vector that is written out, or a matrix if its entries are vectors."""
    for entry in entries:
        _require_uncounted(entry, Message("putting them in a list"))
    terms = in_one_order(entries)
    columns = Form.shared_axes([term.form for term in terms])
    return Term(Form((Axis(len(terms)), *columns)), lambda *row: row, tuple(terms))


def transposed(operand: Term) -> Term:
    form = operand.form
    if len(form.axes) == 1:
        return Entrywise(replace(form, is_row=not form.is_row), lambda vector: vector, (operand,))
    if len(form.axes) != 2:
        raise Misfit("only a vector or a matrix can be transposed")
    _require_uncounted(operand, Message("matrix algebra"))
    axes = tuple(replace(axis, counts=None) for axis in reversed(form.axes))
    return Term(Form(axes), lambda value: arithmetic.matrix(value).columns, (operand,))


def of_a_square(compute: Compute, operand: Term) -> Term:
    """One number from a square matrix."""
    shape = operand.form.shape
    if len(shape) != 2 or (shape[0] != shape[1] and None not in shape):
        raise Misfit("found {0}, but needs {1}", operand.form.text, Message("a square matrix"))
    _require_uncounted(operand, Message("matrix algebra"))
    return Term(Form(), compute, (operand,))


def inverting(compute: Compute, operand: Term) -> Term:
    """An inverse maps back, so its rows belong to the matrix's columns."""
    return replace(of_a_square(compute, operand), form=transposed(operand).form)


def matrix_product(left: Term, right: Term) -> Term:
    ours, theirs = left.form.axes, right.form.axes
    if not (0 < len(ours) < 3 and 0 < len(theirs) < 3 and Form(ours[-1:]).fits(Form(theirs[:1]))):
        raise Misfit("@ cannot multiply {0} by {1}", left.form.text, right.form.text)
    if right.form.is_row:
        raise Misfit("the vector after @ stands as a column, so it takes no ^T")
    if len(ours) == len(theirs) == 1:
        return reduction_of_pairs(statistics.dot, left, right)
    for term in (left, right):
        _require_uncounted(term, Message("matrix algebra"))
    right = reordered(right, [ours[-1].order_in(theirs[0]), *[None] * len(theirs[1:])])
    inner = ours[-1].paired_with(right.form.axes[0])
    # A square matrix with no labels maps a labelled vector to one with the same labels.
    borrowed = Axis(inner.length, tuple(map(Borrowed, inner.namings)))
    outer = (
        borrowed if not axis.namings and axis.length == inner.length else replace(axis, counts=None)
        for axis in (*ours[:-1], *theirs[1:])
    )
    return Term(Form(tuple(outer), is_row=len(ours) == 1), arithmetic.matrix_product, (left, right))
