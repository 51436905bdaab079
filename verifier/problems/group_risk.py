"""Risk per entity against risk per row, and the standard error that each view suggests."""

import re
from collections.abc import Sequence
from operator import truediv

from verifier.exact import Ranking, Scalar, Vector, counted, dot, each, factorized, mean, sqrt, total
from verifier.expressions.labels import folded
from verifier.messages import Message
from verifier.problems.common.losses import least
from verifier.problems.common.spread import sample_variance
from verifier.tables.accounting import other_columns
from verifier.values.errors import refusal
from verifier.values.labels import Labels, numbered
from verifier.worksheet import (
    Draw,
    Given,
    Input,
    InputError,
    Inputs,
    MissingInput,
    Part,
    Problem,
    TableInput,
    helper,
    kinds,
    step,
)

_KEY = re.compile(r"fold|index|(.*[ _]|fold)?id")
"""Headers of columns that identify a row or its fold, and so are not taken for a candidate's losses."""


class GroupRiskInputs(Inputs):
    sizes = Input(
        kinds.list_of(kinds.integer(1)), "The number of rows of each entity.", by="given.entities", any_index=True
    )
    losses = Input(
        kinds.mapping_of(kinds.list_of(kinds.number)),
        "For each candidate, the mean loss of each entity.",
        by="given.entities",
        any_index=True,
    )
    candidates = Input(
        kinds.distinct_labels,
        "The columns of `records` that hold losses. By default, all other columns do.",
        by=("given.candidates",),
    )
    records = TableInput(
        "In place of sizes and losses: `entity`, and a column of losses for each candidate.",
        "entity",
        features=lambda given: kinds.column_names(given.candidates) if given.has("candidates") else (),
    )
    told = {
        "sizes": "The entities have $n = {0}$ rows.",
        "losses": "The candidates' mean losses on them are {0}.",
    }
    fixed = ("entity",)

    def check(self) -> None:
        self.one_of("sizes", "records")
        if self.one_of("losses", "records") == "records":
            self._summarise_records()
            return
        self.one_of("losses", "candidates")
        self.require_parallel("sizes", "losses")
        self.names, self.entities = tuple(self.losses), numbered(len(self.sizes))
        for name, losses in self.losses.items():
            if len(losses) != len(self.sizes):
                raise refusal(losses, Message("{0} entries, one per entity", len(self.sizes)), "losses", name)

    def _summarise_records(self) -> None:
        keys = {name for name in self.records.columns if _KEY.fullmatch(name)} - self.records.named
        self.names = self.candidates if self.has("candidates") else other_columns(self.records, "entity", *keys)
        if not self.names:
            raise InputError("needs a column of losses for each candidate", "records")
        table = self.records
        entities = factorized(table.entities("entity"))
        self.entities = tuple(entities.source)
        by_entity = Ranking(entities.positions).totals
        self.row_losses = [table.numbers(folded(name)) for name in self.names]
        self.known["sizes"] = sizes = tuple(counted(entities.positions, len(self.entities), table.counts))
        self.known["losses"] = {
            name: each(truediv, by_entity(table.repeated(losses)), sizes)
            for name, losses in zip(self.names, self.row_losses, strict=True)
        }


class Standings(Part["GroupRisk"]):
    """The candidates as they rank with each entity counted once."""

    @helper
    def units(self) -> tuple[Sequence[Vector], Sequence[int] | None]:
        """The losses that are taken to be independent, for each candidate, and how often each occurs."""
        return tuple(self.parent.given.losses.values()), None

    @step(r"R = \frac{1}{G} \sum_g L_g", by="parent.given.names")
    def risk(self) -> Vector:
        """Mean loss, with each entity counted once."""
        return tuple(mean(losses) for losses in self.parent.given.losses.values())

    def is_beside_the_point(self, name: str) -> bool:
        return name == "tied" and len(self.tied) == 1

    @step()
    def tied(self) -> Labels:
        """Candidates with the least loss."""
        return least(self.parent.given.names, self.risk)

    @step()
    def selected(self) -> str:
        """The winner. A tie goes to the first candidate."""
        return self.tied[0]

    @step(r"\mathrm{SE}^2 = \frac{s^2}{n}", by="parent.given.names")
    def squared_standard_error(self) -> Vector:
        """Squared standard error of the mean loss, if these units are independent."""
        columns, counts = self.units
        size = sum(counts) if counts else len(columns[0])
        return tuple(sample_variance(*pair, counts) / size for pair in zip(columns, self.risk, strict=True))

    @step(r"\mathrm{SE} = \sqrt{\mathrm{SE}^2}", by="parent.given.names")
    def standard_error(self) -> Vector:
        """Standard error of the mean loss, if these units are independent."""
        return tuple(map(sqrt, self.squared_standard_error))


class RowStandings(Standings):
    """The same with each row counted once."""

    @helper
    def units(self) -> tuple[Sequence[Vector], Sequence[int] | None]:
        if not self.parent.given.has("records"):
            raise MissingInput(Message("records, for the spread of the losses within an entity"))
        records = self.parent.given.records
        return self.parent.given.row_losses, records.counts if records.has("count") else None

    @step(r"R = \frac{\sum_g n_g L_g}{\sum_g n_g}", by="parent.given.names")
    def risk(self) -> Vector:
        """Mean loss, with each row counted once."""
        given = self.parent.given
        return tuple(dot(given.sizes, losses) / self.parent.rows for losses in given.losses.values())


class GroupRisk(Problem[GroupRiskInputs]):
    """Which model has the least mean loss if each entity counts once, and which if each row counts once."""

    inputs = GroupRiskInputs
    notation = (
        r"Entity $g$ has $n_g$ rows and mean loss $L_g$. $s^2$ is the sample variance of the losses of $n$ units: "
        r"entities in `by_entity`, and rows in `by_row`."
    )
    assumptions = ("Entities are independent. The rows of one entity need not be.",)
    example = {"sizes": [1, 2, 7], "losses": {"first": [0, 0, 1], "second": ["1/2", "1/2", "1/4"]}}
    headline = ("by_entity.risk", "by_entity.selected", "by_row.risk", "by_row.selected")
    recorded = {"independent_entities": "entities", "sample_sizes": "rows", "fits": r".*\.selected"}

    @step("G")
    def entities(self) -> int:
        """Independent entities."""
        return len(self.given.sizes)

    @step(r"N = \sum_g n_g")
    def rows(self) -> Scalar:
        """Rows."""
        return total(self.given.sizes)

    @step()
    def by_entity(self) -> Standings:
        """Each entity counted once."""
        return Standings(self)

    @step()
    def by_row(self) -> RowStandings:
        """Each row counted once."""
        return RowStandings(self)

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """The second candidate often has the first one's losses in another order."""
        sizes = [draw.choice(1, 2, 8, 100) for _ in range(draw.integer(1, 5))]
        first = draw.probabilities(len(sizes))
        second = draw.choice(draw.sample(first, len(first)), draw.probabilities(len(sizes)))
        return {"sizes": sizes, "losses": {"first": first, "second": second}}
