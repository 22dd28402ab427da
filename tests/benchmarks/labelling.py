"""Whether `label`'s weights keep a corrected rate unbiased, wherever the person stops."""

from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from tests.support.labelling import FALSE_ALARMS, FOUND, TRUE_RATE, simulate


def main():
    with TemporaryDirectory() as folder:
        rows = simulate(Path(folder, "graph.yaml"), 500, (20, 50, 100, 300))
    error = (pl.col("corrected").std() / pl.col("corrected").count().sqrt()).alias("standard error")
    print(f"True rate: {TRUE_RATE:.3f}. True NDR: {FOUND - FALSE_ALARMS:.2f}. Means, by the labels given:")
    with pl.Config(tbl_cols=-1, float_precision=3, tbl_width_chars=140):
        print(rows.group_by("stop", maintain_order=True).agg(pl.all().mean(), error))


if __name__ == "__main__":
    main()
