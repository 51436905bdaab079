"""Covariate shift: the mix of inputs changes, and the loss within each stratum does not."""

from collections.abc import Callable

from verifier.exact import HALF, ONE, ZERO, Interval, Scalar, Undefined, Vector, dot, each, expectation, total
from verifier.messages import Message
from verifier.problems.common import ratios
from verifier.problems.common.losses import BoundedLosses, observed
from verifier.values.errors import at, shown
from verifier.values.labels import Labels, numbered
from verifier.worksheet import (
    Draw,
    Given,
    Input,
    InputError,
    MissingInput,
    Overrides,
    Part,
    Preset,
    Problem,
    TableInput,
    helper,
    kinds,
    mistake,
    step,
)
from verifier.worksheet.inputs import soft_rows

_BY = "given.names"


class CovariateShiftInputs(BoundedLosses):
    source = Input(kinds.distribution, "The share of each stratum in the source.", by=_BY)
    target = Input(kinds.distribution, "The share of each stratum in the target.", by=_BY)
    soft_rows = soft_rows()
    loss = Input(kinds.list_of(kinds.or_unknown(kinds.number)), "The mean loss in each stratum, or `unknown`.", by=_BY)
    strata = Input(kinds.distinct_labels, "Names for the strata, in place of 1, 2, ...", by=("given.strata",))
    target_share = Input(kinds.proper, "The share ρ of target rows in the domain classifier's training set.")
    posterior = Input(
        kinds.list_of(kinds.probability),
        "In place of `target`: for each stratum, the chance that a row comes from the target.",
        by=_BY,
    )
    estimated_posterior = Input(
        kinds.list_of(kinds.below_one),
        "For each stratum, a fitted domain classifier's estimate of the chance that a row comes from the target.",
        by=_BY,
    )
    records = TableInput(
        "A table of source records, with `weight` or `posterior`. To estimate a risk, it also needs `loss`.",
        "loss",
        "weight",
        "posterior",
    )
    told = {
        "source": "In the source, the strata have the shares $s = {0}$.",
        "target": "In the target, they have the shares $t = {0}$.",
        "loss": r"Their mean losses are $\ell = {0}$ in both.",
        "target_share": r"A domain classifier is trained on a mix in which the target has the share $\rho = {0}$.",
        "posterior": "The chance that a row of each stratum is from the target is $e = {0}$.",
        "estimated_posterior": r"A fitted classifier gives the posteriors $\hat{e} = {0}$.",
    }

    def check(self) -> None:
        for name in filter(self.has, ("posterior", "estimated_posterior")):
            self.require("target_share", name)
        if self.has("records"):
            self._read_records()
            if not any(map(self.has, ("source", "target", "loss", "posterior", "estimated_posterior"))):
                self.ignore_without("source", "strata", "loss_range", "soft_rows")
                return
        if not self.has("source"):
            raise InputError("needs source, with target or posterior; or else records")
        size = len(self.source)
        self.require_length(size, "stratum", "target", "loss", "strata", "posterior", "estimated_posterior")
        self.names: Labels = self.strata if self.has("strata") else numbered(size)
        if self.has("loss", "loss_range"):
            self.range_holding(self.loss)
        if self.has("posterior"):
            with at("posterior"):
                self._reconcile_posterior()
        else:
            self.require("target", "source")

    def redrawn(self, draw: Draw) -> Given:
        given = super().redrawn(draw)
        if "posterior" in given:  # It has to agree with the shares.
            target = kinds.distribution(given.get("target") or draw.like(self.target, kinds.distribution))
            source, share = kinds.distribution(given["source"]), kinds.proper(given["target_share"])
            given["posterior"] = list(ratios.domain_posterior(source, target, share))
        return given

    def _read_records(self) -> None:
        self.row_losses = self.records.numbers("loss") if self.records.has("loss") else None
        if self.records.has("weight") == self.records.has("posterior"):
            raise InputError("needs either a weight column or a posterior column", "records")
        if self.records.has("weight"):
            self.records.numbers("weight", kinds.nonnegative)
        else:
            self.require("target_share", Message("a posterior column"))
            self.records.numbers("posterior", kinds.below_one)

    def _reconcile_posterior(self) -> None:
        if self.has("target"):
            implied = ratios.domain_posterior(self.source, self.target, self.target_share)
            if any(
                not isinstance(e, Undefined) and e != given for e, given in zip(implied, self.posterior, strict=True)
            ):
                raise InputError(
                    Message("found {0}, but source and target imply {1}", shown(self.posterior), shown(implied))
                )
            return
        if any(e == 1 for e in self.posterior):
            raise InputError("a posterior of 1 does not say how much of the target is there; give target instead")
        weights = ratios.posterior_weights(self.posterior, ratios.prior_factor(self.target_share))
        self.known["target"] = tuple(each(lambda share, weight: share * weight, self.source, weights))
        kinds.require_distribution(self.target, "the target shares that it implies", may_complete=False)


class Estimated(Part["CovariateShift"]):
    """What the weights of a fitted domain classifier give, however large the validation set."""

    @step(r"\hat{w} = c \, \frac{\hat{e}}{1 - \hat{e}}", by=f"parent.{_BY}")
    def weights(self) -> Vector:
        """Weights from the estimated posterior."""
        return ratios.posterior_weights(self.parent.given.estimated_posterior, self.parent.prior_factor)

    @step(r"\hat{R} = \sum_x s_x \hat{w}_x \ell_x")
    def risk(self) -> Scalar:
        """Value that the weighted estimate of the risk tends to, as the sample grows."""
        return self.parent.weighted_risk(self.weights)

    @step(r"b = \hat{R} - R_T")
    def bias(self) -> Scalar:
        """Bias, which more validation data will not remove."""
        return self.risk - self.parent.target_risk

    @step(r"B = \ell_{\max} \sum_x s_x |\hat{w}_x - w_x|")
    def bias_bound(self) -> Scalar:
        """Bound on the size of the bias."""
        given = self.parent.given
        low, high = given.range_holding(given.loss if given.has("loss") else ())
        errors = zip(given.source, self.weights, self.parent.weights, strict=True)
        return max(high, -low) * total(
            share * abs(estimate - weight) for share, estimate, weight in errors if share != 0
        )

    @step(r"\tilde{R} = \frac{\hat{R}}{\sum_x s_x \hat{w}_x}")
    def normalized_risk(self) -> Scalar:
        """Value that the estimate tends to, with the weights rescaled to mean 1."""
        return _per_weight(self.risk, expectation(self.parent.given.source, self.weights))

    @step(r"d_{TV} = \frac{1}{2} \sum_x \left| t_x - \frac{s_x \hat{w}_x}{\sum_z s_z \hat{w}_z} \right|")
    def total_variation(self) -> Scalar:
        """Total variation between the target and the reweighted source."""
        given = self.parent.given
        return ratios.total_variation(given.target, ratios.reweighted(given.source, self.weights))


class Sample(Part["CovariateShift"]):
    """Importance weighting on a sample of source records."""

    @step("w_i", by="parent.given.records")
    def weights(self) -> Vector:
        """Weight of each record."""
        columns = self.parent.given.records.used
        if "weight" in columns:
            return columns["weight"]
        return ratios.posterior_weights(columns["posterior"], self.parent.prior_factor)

    @helper
    def masses(self) -> Vector:
        return self.parent.given.records.repeated(self.weights)

    @step("n")
    def size(self) -> int:
        """Records."""
        return sum(self.parent.given.records.counts)

    @step(r"\bar{w} = \frac{1}{n} \sum_i w_i")
    def mean_weight(self) -> Scalar:
        """Mean weight."""
        return total(self.masses) / self.size

    @step(r"\hat{R} = \frac{1}{n} \sum_i w_i \ell_i")
    def risk(self) -> Scalar:
        """Importance-weighted mean loss."""
        if (losses := self.parent.given.row_losses) is None:
            raise MissingInput("records.loss")
        return dot(self.masses, losses) / self.size

    @step(r"\tilde{R} = \hat{R} / \bar{w}")
    def normalized_risk(self) -> Scalar:
        """Importance-weighted mean loss, with the weights rescaled to mean 1."""
        return _per_weight(self.risk, self.mean_weight)

    @step(r"n_{\mathrm{eff}} = \frac{(n \bar{w})^2}{\sum_i w_i^2}")
    def effective_size(self) -> Scalar:
        """Effective sample size."""
        return _per_weight((self.size * self.mean_weight) ** 2, dot(self.masses, self.weights))


def _per_weight(amount: Scalar, weight: Scalar) -> Scalar:
    if weight == 0:
        raise Undefined("the weights are zero wherever there is mass")
    return amount / weight


class CovariateShift(Problem[CovariateShiftInputs]):
    """The risk in a new (target) population, found by weighting the losses in the labelled (source) data."""

    inputs = CovariateShiftInputs
    notation = r"Stratum $x$ has share $s_x$ in the source, share $t_x$ in the target and loss $\ell_x$."
    assumptions = ("For the same features, the label has the same distribution P(Y | X) in the source and the target.",)
    example = {"source": ["0.6", "0.4"], "target": ["0.3", "0.7"], "loss": ["0.1", "0.5"], "target_share": "1/4"}
    headline = ("prior_factor", "weights", "target_risk")
    presets = {
        "density-ratio": Preset(
            "sample.weights", {"posterior": "records.posterior", "target_share": "target_share"}, "the weights"
        )
    }
    recorded = {
        "sample_sizes": r"sample\.(size|effective_size)",
        "source_covers_target": "covered",
        "weights": r"(estimated\.)?weights|prior_factor",
        "sensitivity": r"risk_range|estimated\.(bias_bound|total_variation)",
        "loss": "loss",
        "weights_source": "target_share",
    }

    @step(r"c = \frac{1 - \rho}{\rho}")
    def prior_factor(self) -> Scalar:
        """Source rows per target row in the domain classifier's training set."""
        return ratios.prior_factor(self.given.target_share)

    @step(r"e_x = \frac{\rho \, t_x}{\rho \, t_x + (1 - \rho) s_x}", by=_BY)
    def posterior(self) -> Vector:
        """Chance that a row of each stratum is from the target."""
        if self.given.has("posterior"):
            return self.given.posterior
        return ratios.domain_posterior(self.given.source, self.given.target, self.given.target_share)

    @step(r"w_x = \frac{t_x}{s_x} = c \, \frac{e_x}{1 - e_x}", by=_BY)
    def weights(self) -> Vector:
        """Density ratio of each stratum."""
        if not self.given.has("target_share"):
            return ratios.density_ratio(self.given.target, self.given.source)
        return tuple(map(self._weight_at, self.posterior))

    def _weight_at(self, posterior: Scalar) -> Scalar:
        if isinstance(posterior, Undefined):
            return posterior
        if posterior == 1:
            return ratios.ratio(posterior, ZERO)
        return ratios.posterior_weights([posterior], self.prior_factor)[0]

    @step()
    def covered(self) -> bool:
        """Whether the source has mass wherever the target has."""
        return all(s != 0 or t == 0 for s, t in zip(self.given.source, self.given.target, strict=True))

    @step(r"R_S = \sum_x s_x \ell_x")
    def source_risk(self) -> Scalar:
        """Risk in the source."""
        return expectation(self.given.source, observed(self.given.loss))

    @step(r"R_T = \sum_x s_x w_x \ell_x")
    def target_risk(self) -> Scalar:
        """Risk in the target."""
        risk = self.weighted_risk(self.weights)
        if not self.covered:
            raise Undefined("the target has mass in a stratum that the source never shows")
        return risk

    def weighted_risk(self, weights: Vector) -> Scalar:
        return expectation(ratios.weighted_masses(self.given.source, weights), observed(self.given.loss))

    @step(r"[R_{\min}, R_{\max}]")
    def risk_range(self) -> Interval:
        """Least and greatest target risk, over the losses that cannot be observed."""
        given = self.given
        return given.mean_range(given.target, given.loss, [share != 0 for share in given.source])

    @step()
    def estimated(self) -> Estimated:
        """With the estimated posterior."""
        return Estimated(self.needing("estimated_posterior"))

    @step()
    def sample(self) -> Sample:
        """On the records."""
        return Sample(self.needing("records"))

    def is_beside_the_point(self, name: str) -> bool:
        return name == "risk_range" and self.given.has("source", "loss") and self.is_defined("target_risk")

    @mistake
    def no_prior_factor(self) -> Overrides:
        """The odds were not multiplied by (1 − ρ)/ρ = {prior_factor}."""
        self.needing("target_share")
        return {"prior_factor": ONE}

    @mistake
    def reciprocal_weights(self) -> Overrides:
        """The ratio is upside down. A weight is target over source, so that what the target has more of counts more."""
        return self._each_weight(lambda w: w if isinstance(w, Undefined) else ratios.ratio(ONE, w))

    @mistake
    def unweighted(self) -> Overrides:
        """Every weight was taken as 1, which gives the risk in the source."""
        return self._each_weight(lambda _: ONE)

    def _each_weight(self, change: Callable[[Scalar], Scalar]) -> Overrides:
        return {
            "weights": lambda: tuple(map(change, self.weights)),
            ("estimated", "weights"): lambda: tuple(map(change, self.estimated.weights)),
            ("sample", "weights"): lambda: tuple(map(change, self.sample.weights)),
        }

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        size = draw.integer(1, 4)
        if draw.wants("records", "sample"):
            # Two posteriors that differ tell a wrong ratio from a right one that is rescaled.
            first, second, share = (draw.probability(zero=False, one=False) for _ in range(3))
            posterior = [first, second / 2 if second == first else second, *draw.probabilities(size - 1, one=False)]
            source = "weight" if draw.wants("records.weight") else "posterior"
            records = {"loss": draw.probabilities(size + 1), source: posterior}
            return {"records": records, "target_share": draw.choice(HALF, share)}
        return {
            "source": draw.distribution(size, positive=draw.choice(True, False)),
            "target": draw.distribution(size),
            "loss": draw.probabilities(size),
            "target_share": draw.probability(zero=False, one=False),
            "estimated_posterior": draw.probabilities(size, one=False),
        }
