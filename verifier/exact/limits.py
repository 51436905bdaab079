"""Every bound on size and work. Past one, the answer is a refusal or `undecided` that names it."""

from dataclasses import dataclass

from verifier.messages import Explained, Message


class Undecided(Explained):
    """A question that could not be settled. The message says what stood in the way."""


class OverLimit(Undecided):
    """A stated limit was passed."""


class TooClose(OverLimit):
    """A limit was passed in telling two numbers apart. The formulas themselves are sound."""


@dataclass(frozen=True)
class Limit:
    most: int
    of: str
    error: type[OverLimit] = OverLimit

    def check(self, amount: int, advice: str = "") -> None:
        if amount > self.most:
            message = Message("past the limit of {0:,} {1}", self.most, Message(self.of))
            raise self.error(Message("{0}; {1}", message, Message(advice)) if advice else message)


CASE_BYTES = Limit(5_000_000, "bytes in a case file or page")
TABLE_BYTES = Limit(250_000_000, "bytes in a table file")
WORKBOOK_BYTES = Limit(1_000_000_000, "bytes in a workbook once it is unpacked")
TABLE_CELLS = Limit(20_000_000, "cells in a table file")
EXPANSION = Limit(3_000_000, "tokens in a LaTeX document, with its files included and its macros expanded")
NESTING = Limit(40, "levels of nesting, in a formula, a case file or a page")
YAML_VALUES = Limit(1_000_000, "values in a case file, with aliases expanded")
ANSWER_LENGTH = Limit(100_000, "characters in an answer")
PROOFREAD_SIDE = Limit(2_000, "characters in one side of a relation that is proofread")
DIGITS = Limit(50_000, "digits in a number")
EXPONENT = Limit(10_000, "for the absolute value of an exponent")
INPUT_EXPONENT = Limit(1_000, "zeros implied by an input's exponent, as in 1e1000")
TYPED_BITS = Limit(500_000, "bits in one number that a formula computes")
TYPED_WORK = Limit(5_000_000, "bits in all the long values that one formula computes on the way")
LONG_VALUE = 10_000
"""The bits from which a value counts as long."""
VECTOR_ENTRIES = Limit(20_000_000, "entries in the value of a formula")
VECTOR_BITS = Limit(1_200_000_000, "bits in a formula's result (its entries times the bits of the longest)")
DEFINITIONS = Limit(1_000, "definitions in a case")
COUNT_TOTAL = Limit(10**15, "for the total of a table's counts")
EXPANDED_ROWS = Limit(10_000_000, "rows, if a table's counts have to be expanded into repeated rows")
CLASSES = Limit(2_000, "classes or outcomes")
BINS = Limit(100_000, "bins")
FITS = Limit(50_000, "fits")
FITTED_ROWS = Limit(1_000_000_000, "rows times fits")
RIDGE_FEATURES = Limit(300, "features of a ridge fit")
SERIES = Limit(2_000_000, "values in a series")
PAIRS = Limit(2_000_000, "pairs of points, units or folds that are compared one by one")
DISTANCES = Limit(400_000_000, "distances in a search for neighbours or a Gaussian kernel")
NEIGHBOURS = Limit(5_000_000, "for k times the predicted points, in one fit of k nearest neighbours")
PROGRAMME = Limit(61_000, "entries in a linear programme")
TABLEAU = Limit(10_000, "entries in a quadratic programme, or in a linear one that floats fail to solve")
ENUMERATION = Limit(2_000_000, "terms in an exact test")
TEST_BITS = Limit(2_000_000, "bits in the number of arrangements in a permutation test")
TEST_WORK = Limit(400_000_000_000, "bit operations in an exact test")
SAMPLE_SIZE = Limit(1_000, "calibration points in conformal-coverage")
SAMPLES = Limit(60_000, "different calibration samples in conformal-coverage")
BINOMIAL_TRIALS = Limit(10_000_000, "examples in label-shift's confidence range")
PARAMETER = Limit(10**8, "for a distribution's degrees of freedom, shapes and counts, or their reciprocals")
DISAGREEMENTS = Limit(300_000, "disagreements in an exact paired test")
LATTICE_WORK = Limit(6_000_000, "steps in the search of reported-scores")
PRINTED_EXPONENT = Limit(30, "for the exponent of a score in reported-scores, as in 1e-30")
INVERSE = Limit(300, "rows in a matrix whose whole inverse is needed")
SPECTRUM = Limit(100, "classes for a characteristic polynomial")
ALGEBRAIC_BITS = Limit(131_072, "bits of precision for an algebraic number", TooClose)
TRANSCENDENTAL_BITS = Limit(
    8_192, "bits of precision for a logarithm or exponential, or 320 for a distribution", TooClose
)
IRRATIONAL_DEPTH = Limit(150, "operations in a row on an irrational number")
SYMBOLS = Limit(8, "symbols")
RADICALS = Limit(6, "different square roots in an expression with symbols")
DEGREE = Limit(100, "for the degree of a polynomial")
TERMS = Limit(20_000, "terms in a polynomial, or in a sum that has to be compared symbolically", TooClose)
IDENTITY_WORK = Limit(2_000_000, "terms in expanding logarithms to prove one equality", TooClose)
POLYNOMIAL_BITS = Limit(5_000_000, "bits in the coefficients of a polynomial")
ROOT_WORK = Limit(20_000_000_000, "bit operations for the roots of one polynomial")
BISECTIONS = Limit(400, "subdivisions of the symbols' range")
SEARCH_WORK = Limit(10_000_000, "operations on terms of polynomials to decide one claim")
