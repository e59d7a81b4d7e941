"""Whatever the estimators do with threads, the process ends as it began."""

import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import freqface as ff
from freqface._support.batches import parallel_map
from freqface._support.threads import parallel_for


def blas_threads():
    return {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}


@pytest.fixture
def two_threads():
    ff.KDA().fit([[0], [1]], [0, 1])  # loads both NumPy's BLAS and SciPy's
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)  # so that a race shows in a short test
    with threadpool_limits(2):
        yield blas_threads()
    sys.setswitchinterval(interval)


def test_blas_has_one_thread_inside_a_small_fit_and_two_after_it(two_threads):
    seen = []

    def kernel(X, Y):
        seen.append(min(blas_threads().values()))
        return X @ Y.T

    ff.KDA(kernel=kernel).fit(np.eye(4), [0, 0, 1, 1])
    assert seen == [1] and blas_threads() == two_threads
    with pytest.raises(ValueError, match="one class"):
        ff.KDA().fit(np.eye(2), [0, 0])
    assert blas_threads() == two_threads


@pytest.mark.parametrize("name", ["dct-kda", "entropy-keca", "eigenfaces", "lbp"])
def test_predicting_from_threads_leaves_the_process_as_it_was(orl, two_threads, name):
    faces = orl[:40].resized((28, 23))
    model = ff.make_method(name).fit(faces[::2])
    expected, filters = model.predict(faces.images[:5]), list(warnings.filters)
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(model.predict, [faces.images[:5]] * 60))
    assert all(np.array_equal(answer, expected) for answer in answers)
    assert blas_threads() == two_threads and warnings.filters == filters


def test_batches_are_shared_and_come_back_in_order(two_threads):
    both_at_work, workers = threading.Barrier(2, timeout=30), set()

    def double(part):
        if threading.get_ident() not in workers:
            workers.add(threading.get_ident())
            both_at_work.wait()
        return 2.0 * part

    np.testing.assert_array_equal(parallel_map(double, np.arange(100), 3), np.arange(0, 200, 2))
    assert len(workers) == 2


def test_an_interruption_stops_the_other_threads(two_threads):
    both_at_work, done = threading.Barrier(2, timeout=30), []

    def work(task):
        if task < 2:
            both_at_work.wait()
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        time.sleep(0.01)
        done.append(task)

    with pytest.raises(KeyboardInterrupt):
        parallel_for(work, range(1000))
    assert len(done) < 999
