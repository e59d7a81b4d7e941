"""The tables in book/results agree with the runs that declare them, and with today's code."""

import numpy as np
import pytest
from recording.measure import measure
from recording.runs import KEY, check_table, declared_tables
from recording.sets import faces_for

import freqface as ff
from freqface.baselines import LGBPHistograms

TABLES = declared_tables()
ARCHIVES = {"yaleb": "CroppedYale.zip", "cmu": "cmu_faces.zip", "lfw": "lfw_aligned.zip"}
OPEN = ["orl", "generated", *ARCHIVES]
PAIRS = [
    (name, source)
    for source in OPEN
    for name, runs in TABLES.items()
    if any(run.set == source for run in runs)
]


@pytest.mark.parametrize("name", TABLES)
def test_a_table_holds_every_open_run_and_nothing_undeclared(name):
    check_table(name, TABLES[name])
    table, declared = ff.load_results(name), {run.key: run for run in TABLES[name]}
    recorded = dict(iter(table.astype({"method": str}).groupby(KEY)))
    assert {key for key in declared if key[0] in OPEN} <= set(recorded) <= set(declared)
    for key, rows in recorded.items():
        assert set(rows.settings.astype(object).fillna("")) == {declared[key].settings}
    assert table[["command", "data_hash", "hardware"]].notna().all(axis=None)
    assert ((table.ci_low <= table.accuracy) & (table.accuracy <= table.ci_high)).all()


def recorded_runs(name, source):
    """Each run of a table on one set, with its rows."""
    table = ff.load_results(name).astype({"method": str}).query("set == @source")
    rows = {key: rows.set_index("condition") for key, rows in table.groupby(KEY)}
    return [(run, rows[run.key]) for run in TABLES[name] if run.set == source]


def allowance(run, n_test):
    """The answers that another processor's rounding may turn.

    Where features are whole steps or bits, rounding changes some outright, and not only near ties.
    """
    steps = run.model().get_params().values()
    discrete = any(isinstance(step, ff.EntropyDCT | LGBPHistograms) for step in steps)
    return max(1, 0.025 * n_test) if discrete else 1


def check_again(run, rows, archive):
    faces = faces_for(run, archive(ARCHIVES[run.set]) if run.set in ARCHIVES else run.set)
    outcome = measure(run, faces)
    assert set(rows.data_hash) == {outcome.origin["data_hash"]}
    assert list(rows.index) == list(outcome.rows)
    for condition, again in outcome.rows.items():
        row = rows.loc[condition]
        assert row.n_test == again["n_test"]
        moved = round(abs(row.accuracy - again["accuracy"]) * row.n_test)
        assert moved <= allowance(run, row.n_test), (run.key, condition)


@pytest.mark.parametrize(("name", "source"), PAIRS)
def test_a_sample_of_rows_comes_out_the_same_again(name, source, archive):
    runs = recorded_runs(name, source)
    cheap = max(1.5, min(rows.seconds.max() for _, rows in runs))
    runs = [(run, rows) for run, rows in runs if rows.seconds.max() <= cheap]
    for place in np.random.default_rng(0).permutation(len(runs))[:3]:
        check_again(*runs[place], archive)


@pytest.mark.parametrize("source", ["orl", *ARCHIVES])
def test_local_dct_kda_comes_out_the_same_again_on_every_set(source, archive):
    runs = recorded_runs("methods", source)
    check_again(*next(pair for pair in runs if pair[0].key[-1] == "local-dct-kda"), archive)


def test_an_unknown_table_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=r"Unknown table '\.\./x'\. Choose from: .*methods"):
        ff.load_results("../x")
