import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from PIL import ImageColor

from freqface import display
from freqface.display.render import to_html

TABLE = pd.DataFrame(
    {
        "method": ["dct-kda", "dct-kda", "pixels", "pixels"],
        "rings": [2, 4, 2, 4],
        "accuracy": [0.5, 0.9, 0.4, 0.6],
        "ci_low": [0.4, 0.8, 0.3, 0.5],
        "ci_high": [0.6, 1.0, 0.5, 0.7],
        "difference": [0.1, 0.3, -0.1, 0],
        "diff_low": [0.05, 0.2, -0.2, -0.1],
        "diff_high": [0.15, 0.4, 0, 0.1],
    },
    index=[0, 0, 0, 0],  # as pd.concat leaves it
)


def test_neither_importing_nor_drawing_restyles_other_plots():
    program = """
import matplotlib as mpl
before = mpl.rcParams.copy()
from freqface.display import curves, show
show(curves([1, 2], {"a": [1, 2]}))
assert dict.items(mpl.rcParams) == dict.items(before)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_books_plots_have_its_style():
    with mpl.rc_context({"lines.linewidth": 9, "legend.frameon": True}):
        ax = display.chart()
        (line,) = ax.plot([1, 2], label="a")
        assert (line.get_linewidth(), line.get_color()) == (1.8, display.PALETTE[0])
        assert not ax.legend().get_frame_on()


def test_curves_show_percentages_in_their_bands():
    ax = display.curves("rings", TABLE, by="method", mark=3, levels={"chance": 2.5})
    ours, mark, other, _, level = ax.lines
    assert ours.get_xydata().tolist() == [[2, 50], [4, 90]]
    assert mark.get_xydata().tolist() == [[3, 70]]
    assert ours.get_color() == display.color("dct-kda")
    assert other.get_color() == display.GREY
    assert ours.get_linestyle() != other.get_linestyle()
    assert level.get_ydata()[0] == 2.5
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {40, 60, 80, 100}
    for _ in range(2):  # a widget may show one plot in many frames
        to_html(ax, "")
    (legend,) = ax.figure.legends
    assert [text.get_text() for text in legend.texts] == ["dct-kda", "pixels", "chance"]


def test_a_logarithmic_axis_has_plain_numbers():
    ax = display.curves([1, 30], [0.001, 1000], xscale="log", yscale="log")
    to_html(ax, "")
    assert {"1", "2", "5", "10", "20"} <= {tick.get_text() for tick in ax.get_xticklabels()}
    assert not any("$" in tick.get_text() for tick in ax.get_yticklabels())


def test_dots_stand_on_the_lines_that_name_them():
    ax = display.dots(TABLE, by="rings", differences=True)
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["dct-kda", "pixels"]
    _, two, _, four = ax.collections
    assert two.get_offsets().round().tolist() == [[10, 0], [-10, 1]]
    assert four.get_offsets().round().tolist() == [[30, 0], [0, 1]]
    with pytest.raises(ValueError, match="same name"):
        display.dots(TABLE)


def test_a_table_can_hold_differences():
    table = display.accuracy_table(TABLE, columns="rings", cell=display.points)
    assert table[2].tolist() == ["+10.0 (+5.0 to +15.0)", "−10.0 (−20.0 to +0.0)"]


def test_bars_and_scatter_follow_their_masks():
    first, second = display.bars([3, 1], highlight=[False, True]).patches
    assert (first.get_center()[0], first.get_height()) == (1, 3)
    assert first.get_facecolor() != second.get_facecolor()
    a, hollow_a, b, _ = display.scatter(
        [[0, 1], [2, 3], [4, 5]], list("aab"), hollow=[0, 1, 0]
    ).lines
    assert [line.get_xydata().tolist() for line in (a, hollow_a, b)] == [
        [[0, 1]],
        [[2, 3]],
        [[4, 5]],
    ]
    assert hollow_a.get_markerfacecolor() == "none"


@pytest.mark.parametrize("shape", [(112, 92), (10, 50), (4, 4)])
@pytest.mark.parametrize("last", [1, 2, 4])
def test_a_low_band_is_whole_and_large_enough_to_see(shape, last):
    pixels = np.asarray(display.band_picture(np.full(shape, 30), range(1, last + 1)).image())
    coloured = np.ptp(pixels, axis=2) > 0
    assert coloured.sum() == last**2
    assert coloured.mean() > 0.02


def test_mistakes_stand_above_the_people_they_were_taken_for(orl):
    test, train = orl[np.arange(1, 400, 10)], orl[np.arange(0, 400, 10)]
    predicted = test.labels.copy()
    predicted[7] = train.labels[3]
    picture = display.mistakes(test, predicted, train)
    assert "1 of 1" in picture.label
    assert np.array_equal(picture.values[:112], test.images[7])
    assert np.array_equal(picture.values[-112:], train.images[3])


def test_regions_have_y_upwards_and_tint_each_point_by_its_class():
    picture = display.regions(
        lambda xy: np.where(xy[:, 1] > 15, "high", "low"), [[0, 10], [0, 20]], ["low", "high"]
    )
    high, low = (np.array(ImageColor.getrgb(ink)) for ink in display.PALETTE[:2])
    assert np.allclose(picture.values[0, 0], 0.3 * high + 178, atol=1)
    assert np.allclose(picture.values[-1, 0], 0.3 * low + 178, atol=1)
    assert np.array_equal(picture.values[24, 224], high)


def test_a_score_table_gives_gains_over_its_baseline():
    people = np.arange(200) // 5
    table = display.score_table({0: people >= 4, 1: people >= 0}, people, "rings", baseline=0)
    assert [cell.split()[0] for cell in table.accuracy] == ["90.0%", "100.0%"]
    assert [cell.split()[0] for cell in table["gain, in points"]] == ["–", "+10.0"]


@pytest.mark.parametrize("library", ["matplotlib", "seaborn", "ipywidgets"])
def test_without_the_book_extra_one_message_names_it(library):
    script = f"import sys; sys.modules['{library}'] = None; import freqface.display"
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert error.count("Traceback") == 1
    assert f"book extra (missing: {library})" in error.splitlines()[-1]


def test_regions_take_more_classes_than_there_are_colours():
    points = np.c_[np.arange(12), np.zeros(12)]
    picture = display.regions(lambda xy: xy[:, 0].round().clip(0, 11), points, np.arange(12))
    assert len(np.unique(picture.values[0], axis=0)) == len(display.PALETTE)


def test_a_score_table_refuses_an_unknown_baseline():
    with pytest.raises(ValueError, match="old"):
        display.score_table({"old": [True, False]}, [0, 1], baseline="odl")


def test_accuracies_go_on_axes_that_are_given():
    ax = display.chart()
    display.plot_accuracies(ax, TABLE, "rings")
    intervals, dots = ax.collections
    assert np.allclose(dots.get_offsets(), np.c_[100 * TABLE.accuracy, range(4)])
    assert np.allclose(intervals.get_segments()[1], [[80, 1], [100, 1]])
    assert [label.get_text() for label in ax.get_yticklabels()] == ["2", "4", "2", "4"]
    assert ax.get_xlim()[1] == 100.5
