"""The inputs of a Horvitz-Thompson audit."""

import re
from collections import Counter

from verifier.exact import Scalar
from verifier.expressions.labels import identity
from verifier.messages import Message
from verifier.problems.common.losses import BoundedLosses
from verifier.problems.horvitz_thompson.designs import Listed, Stratified, Units
from verifier.tables.accounting import undecided_column, unused_columns
from verifier.values.errors import at, nearest, refusal
from verifier.values.labels import in_order, label, positions
from verifier.worksheet import Input, InputError, TableInput, kinds

_value = kinds.or_unknown(kinds.number)
_units = kinds.list_of(kinds.integer(1), may_be_empty=True)


def _sample_and_chance(raw: object) -> tuple[Units, Scalar]:
    keys = kinds.settings(raw, ("sample", "probability"))
    if len(keys) < 2:
        raise InputError("needs both sample and probability")
    with at("sample"):
        units = _units(keys["sample"])
    with at("probability"):
        return units, kinds.probability(keys["probability"])


class HorvitzThompsonInputs(BoundedLosses):
    values = Input(
        kinds.list_of(_value), "The value of each unit of the population, in order. A value may be `unknown`."
    )
    strata = Input(kinds.list_of(label), "The stratum of each unit. Without it, the sample is a simple random one.")
    records = TableInput(
        "In place of values, strata and sample: `value`, and optionally `stratum` and `sampled` (0 or 1).",
        *("value", "stratum", "sampled"),
    )
    sample_sizes = Input(
        kinds.mapping_of(kinds.integer(0)),
        "How many units are drawn from each stratum. By default they are counted in the sample.",
    )
    design = Input(
        kinds.list_of(_sample_and_chance), "In place of strata: each possible `sample`, with its `probability`."
    )
    sample = Input(_units, "The units that were drawn.")
    fixed = ("sample", "sample_sizes", "value", "stratum", "sampled")

    def check(self) -> None:
        if self.one_of("values", "records") == "records":
            self._read_records()
        if self.has("loss_range"):
            self.range_holding(self.values)
        self.one_of("strata", "design", required=False)
        self.one_of("sample_sizes", "design", required=not self.has("sample"))
        self.plan = self._listed() if self.has("design") else self._stratified()
        if self.has("sample"):
            with at("sample"):
                self.drawn = self._from_zero(self.sample)
                self.plan.require_possible(self.drawn)
                if unlabelled := [unit + 1 for unit in self.drawn if self.values[unit] is None]:
                    raise InputError(Message("unit {0} was drawn, but its value is unknown", unlabelled[0]))

    def _read_records(self) -> None:
        table = self.records
        try:
            self.known["values"] = table.expanded(table.read("value", _value, table.numeric_cells("value")))
        except InputError as error:
            raise InputError(
                Message("{0}; for a unit with no label, write unknown", error.message), *error.path
            ) from None
        if table.has("stratum"):
            self.one_of("strata", "records")
            self.known["strata"] = table.expanded(table.classes("stratum"))
        elif doubtful := [name for name in unused_columns(table) if re.search("strat|schicht|层", name)]:
            raise undecided_column(table, doubtful[0], "this column is not used, but may hold the strata", "stratum")
        if table.has("sampled"):
            self.one_of("sample", "records")
            drawn = table.expanded(table.numbers("sampled", kinds.binary))
            self.known["sample"] = tuple(unit for unit, is_drawn in enumerate(drawn, 1) if is_drawn)

    def _from_zero(self, units: Units) -> Units:
        if len(set(units)) < len(units) or max(units, default=0) > len(self.values):
            raise refusal(units, Message("units from 1 to {0}, each once", len(self.values)))
        return [unit - 1 for unit in units]

    def _listed(self) -> Listed:
        with at("design"):
            kinds.require_distribution([chance for _, chance in self.design], "the probabilities", may_complete=False)
            return Listed(len(self.values), [(self._from_zero(units), chance) for units, chance in self.design])

    def _only_stratum(self) -> str:
        """A simple random sample is drawn from one stratum, which holds every unit."""
        names = list(self.sample_sizes) if self.has("sample_sizes") else ["all"]
        if len(names) > 1:
            self.require("strata", Message("several sample_sizes"))
        return names[0]

    def _stratified(self) -> Stratified:
        if not self.has("strata"):
            self.known["strata"] = (self._only_stratum(),) * len(self.values)
        self.require_length(len(self.values), "unit", "strata")
        self.require_parallel("values", "strata")
        if not self.has("sample_sizes"):
            with at("sample"):
                taken = Counter(identity(self.strata[unit]) for unit in self._from_zero(self.sample))
            self.known["sample_sizes"] = {name: taken[identity(name)] for name in in_order(self.strata)}
        names, spelling = list(self.sample_sizes), {}
        for text, position in positions(self.strata, names).items():
            if position is None:
                raise InputError(
                    Message("stratum {0} has no sample size; {1}", text, nearest(text, names)), "sample_sizes"
                )
            spelling[text] = names[position]
        strata = list(map(spelling.__getitem__, self.strata))
        available = Counter(strata)
        for name, size in self.sample_sizes.items():
            if size > available[name]:
                raise refusal(
                    size, Message("at most {0}, the units in that stratum", available[name]), "sample_sizes", name
                )
        return Stratified(strata, self.sample_sizes)
