"""Writes the three tables of this example from the Grunfeld panel. Needs statsmodels."""

from pathlib import Path

import pandas as pd
from statsmodels.datasets import grunfeld

here = Path(__file__).parent
panel = grunfeld.load_pandas().data.astype({"year": int})

# One row per firm and year: did the firm's market value rise this year, and did its investment?
changes = panel.groupby("firm", sort=False)[["value", "invest"]].diff().dropna()
rose = (changes > 0).astype(int).add_suffix("_rose")
records = panel[["firm", "year"]].join(rose, how="inner")
records.to_csv(here / "firms.csv", index=False)

# The split to audit: every third row is held out, with no regard to its firm.
folds = [
    records[["firm", "year"]].assign(
        fold=fold + 1, role=["test" if i % 3 == fold else "train" for i in range(len(records))]
    )
    for fold in range(3)
]
pd.concat(folds).to_csv(here / "row-split.csv", index=False)

panel[panel.firm == "General Motors"][["year", "invest"]].to_csv(here / "general-motors.csv", index=False)
