"""A model that only remembers entities: useless on new ones, yet good under a random split of rows."""

from fractions import Fraction

from verifier.exact import HALF, Scalar, limits
from verifier.exact.numbers.rationals import bit_size
from verifier.values.errors import at
from verifier.worksheet import Draw, Given, Input, Inputs, Problem, kinds, step


class MemorizerInputs(Inputs):
    records_per_entity = Input(kinds.integer(1), "How many records each entity has.", required=True)
    train_probability = Input(
        kinds.probability, "The chance that each other record of a test row's entity is in training.", required=True
    )
    told = {
        "records_per_entity": "A model remembers each entity that it has seen, and an entity has $m = {0}$ records.",
        "train_probability": "A random split puts each record in training with the probability $r = {0}$.",
    }

    def check(self) -> None:
        with at("records_per_entity"):
            limits.EXPONENT.check(self.records_per_entity)
            if isinstance(self.train_probability, Fraction):
                limits.TYPED_BITS.check(self.records_per_entity * bit_size(self.train_probability) // 2)


class Memorizer(Problem[MemorizerInputs]):
    """How much a random split of rows understates the error of a model that only memorizes entities."""

    inputs = MemorizerInputs
    notation = r"Each entity has $m$ records, and each record is in the training set with probability $r$."
    assumptions = ("Each entity's label is a fair coin, and its records enter training independently.",)
    example = {"records_per_entity": 3, "train_probability": "0.8"}
    headline = ("new_entity_error", "row_split_error")

    @step("e_0")
    def new_entity_error(self) -> Scalar:
        """Error on an entity that was never seen: a guess at a fair coin."""
        return HALF

    @step("u = (1 - r)^{m - 1}")
    def unseen_probability(self) -> Scalar:
        """Chance that no other record of the test row's entity is in training."""
        return (1 - self.given.train_probability) ** (self.given.records_per_entity - 1)

    @step(r"e = u \, e_0")
    def row_split_error(self) -> Scalar:
        """Error on a test row after a random split of rows."""
        return self.unseen_probability * self.new_entity_error

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        return {"records_per_entity": draw.integer(1, 6), "train_probability": draw.probability()}
