"""The inputs of a Horvitz-Thompson audit."""

from collections import Counter
from fractions import Fraction

from verifier.problems.common.losses import BoundedLosses
from verifier.problems.horvitz_thompson.designs import Listed, Stratified, Units
from verifier.worksheet import Input, InputError, TableInput, kinds
from verifier.worksheet.errors import at, nearest, refusal
from verifier.worksheet.labels import identity, in_order, label, positions

_value = kinds.or_unknown(kinds.number)
_units = kinds.list_of(kinds.integer(1), may_be_empty=True)


def _draw(raw: object) -> tuple[Units, Fraction]:
    draw = kinds.settings(raw, ("sample", "probability"))
    if len(draw) < 2:
        raise InputError("needs both sample and probability")
    with at("sample"):
        units = _units(draw["sample"])
    with at("probability"):
        return units, kinds.probability(draw["probability"])


class HorvitzThompsonInputs(BoundedLosses):
    values = Input(kinds.list_of(_value), "The value of each of the units 1, 2, ..., or `unknown`.")
    strata = Input(kinds.list_of(label), "The stratum of each unit.")
    records = TableInput(
        "In place of values, strata and sample: `value`, and optionally `stratum` and `sampled` (0 or 1).",
        *("value", "stratum", "sampled"),
    )
    sample_sizes = Input(
        kinds.mapping_of(kinds.integer(0)), "How many units are drawn from each stratum, unless `sampled` shows it."
    )
    design = Input(kinds.list_of(_draw), "In place of strata: each possible `sample`, with its `probability`.")
    sample = Input(_units, "The units that were drawn.")

    def check(self) -> None:
        if self.one_of("values", "records") == "records":
            self._read_records()
        if self.has("loss_range"):
            self.range_holding(self.values)
        self.one_of("strata", "design")
        self.one_of("sample_sizes", "design")
        self.plan = self._listed() if self.has("design") else self._stratified()
        if self.has("sample"):
            with at("sample"):
                self.drawn = self._from_zero(self.sample)
                self.plan.require_possible(self.drawn)
                if unlabelled := [unit + 1 for unit in self.drawn if self.values[unit] is None]:
                    raise InputError(f"unit {unlabelled[0]} was drawn, but its value is unknown")

    def _read_records(self) -> None:
        table = self.records
        try:
            self.known["values"] = table.expanded(table.read("value", _value, table.numeric_cells("value")))
        except InputError as error:
            raise InputError(f"{error.message}; for a unit with no label, write unknown", *error.path) from None
        if table.has("stratum"):
            self.one_of("strata", "records")
            self.known["strata"] = table.expanded(table.classes("stratum"))
        if table.has("sampled"):
            self.one_of("sample", "records")
            drawn = table.expanded(table.numbers("sampled", kinds.binary))
            self.known["sample"] = tuple(unit for unit, is_drawn in enumerate(drawn, 1) if is_drawn)
            if self.has("strata") and not self.has("sample_sizes"):
                taken = Counter(identity(self.strata[unit - 1]) for unit in self.sample)
                self.known["sample_sizes"] = {name: taken[identity(name)] for name in in_order(self.strata)}

    def _from_zero(self, units: Units) -> Units:
        if len(set(units)) < len(units) or max(units, default=0) > len(self.values):
            raise refusal(units, f"units from 1 to {len(self.values)}, each once")
        return [unit - 1 for unit in units]

    def _listed(self) -> Listed:
        with at("design"):
            kinds.require_distribution([chance for _, chance in self.design], "the probabilities")
            return Listed(len(self.values), [(self._from_zero(units), chance) for units, chance in self.design])

    def _stratified(self) -> Stratified:
        self.require_length(len(self.values), "unit", "strata")
        names, spelling = list(self.sample_sizes), {}
        for text, position in positions(self.strata, names).items():
            if position is None:
                raise InputError(f"stratum {text} has no sample size; {nearest(text, names)}", "sample_sizes")
            spelling[text] = names[position]
        strata = list(map(spelling.__getitem__, self.strata))
        available = Counter(strata)
        for name, size in self.sample_sizes.items():
            if size > available[name]:
                raise refusal(size, f"at most {available[name]}, the units in that stratum", "sample_sizes", name)
        return Stratified(strata, self.sample_sizes)
