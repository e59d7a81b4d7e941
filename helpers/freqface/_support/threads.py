"""The one place that controls threads. :doc:`/book/speed` explains the choices.

NumPy and SciPy each bring a BLAS whose idle threads spin, so that using both slows both. Work of
moderate size therefore runs with BLAS on one thread, and the cores share its batches instead.
"""

import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from functools import cache, wraps
from pathlib import Path
from typing import Any

THREADED_FROM = 3000  # below this many samples, waking BLAS threads costs more than they save
TASKS_PER_THREAD = 5  # with fewer, starting a thread costs more than it saves


class Shared:
    """A change to the whole process, made by the first thread to enter and undone by the last.

    If each thread saved and restored the setting itself, one could save what another had changed.
    """

    def __init__(self, change: Callable[[], AbstractContextManager[Any]]):
        self.change, self.users = change, 0
        self.lock, self.undo = threading.Lock(), ExitStack()

    def __enter__(self) -> Any:
        with self.lock:
            if self.users == 0:
                self.value = self.undo.enter_context(self.change())
            self.users += 1
            return self.value

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.users -= 1
            if self.users == 0:
                self.undo.close()


@cache
def _blas(numpys: bool) -> Any:
    """Return the BLAS that NumPy's wheel brings, or all the others."""
    from threadpoolctl import ThreadpoolController

    blas = ThreadpoolController().select(user_api="blas")
    paths = [library.filepath for library in blas.lib_controllers]
    own = [path for path in paths if any(p.startswith("numpy") for p in Path(path).parts[-3:])]
    return blas.select(filepath=[path for path in paths if (path in own) == numpys])


one_numpy_thread = Shared(lambda: _blas(numpys=True).limit(limits=1))
one_scipy_thread = Shared(lambda: _blas(numpys=False).limit(limits=1))
# scikit-learn's checks change the warning filters and change them back, which threads can garble.
restored_warning_filters = Shared(lambda: warnings.catch_warnings())
_worker = threading.local()


def limit_threads[Method: Callable[..., Any]](
    below: float = THREADED_FROM, *, in_scipy: bool = False
) -> Callable[[Method], Method]:
    """Run an estimator's method with BLAS on one thread, if it gets fewer than `below` samples.

    If its large step runs `in_scipy`, NumPy's BLAS keeps to one thread at any size.
    """

    def decorate(method: Any) -> Any:
        @wraps(method)
        def limited(self: Any, X: Any, *args: Any, **kwargs: Any) -> Any:
            shape = getattr(X, "shape", None) or [len(X) if isinstance(X, Sequence) else 0]
            with restored_warning_filters, ExitStack() as limits:
                if shape[0] < below or in_scipy:
                    limits.enter_context(one_numpy_thread)
                if shape[0] < below:
                    limits.enter_context(one_scipy_thread)
                return method(self, X, *args, **kwargs)

        return limited

    return decorate


def parallel_for(work: Callable[[Any], None], tasks: Sequence[Any]) -> None:
    """Call `work` on each task, on as many cores as BLAS was allowed to use.

    The caller works too. Waiting on a future for each task makes `dct-kda` up to a third slower.
    """
    waiting = iter(tasks)

    def take_turns() -> None:
        _worker.busy = True  # work that is itself parallel must not start threads of its own
        try:
            for task in waiting:
                work(task)
        finally:
            _worker.busy = False
            list(waiting)  # after an error or Ctrl-C, the other threads find nothing left to do

    with one_numpy_thread as numpys, one_scipy_thread as others:
        allowed = (limit.get_original_num_threads().get("blas") for limit in (numpys, others))
        cores = min(filter(None, allowed), default=1)
        helpers = min(cores - 1, len(tasks) // TASKS_PER_THREAD)
        if helpers == 0 or getattr(_worker, "busy", False):
            for task in waiting:
                work(task)
            return
        with ThreadPoolExecutor(helpers) as pool:
            helping = [pool.submit(take_turns) for _ in range(helpers)]
            take_turns()
            for other in helping:
                other.result()
