"""One BLAS thread: these matrices are too small for two, and results then repeat exactly."""

from collections.abc import Iterator
from contextlib import contextmanager

import scipy.linalg  # noqa: F401  SciPy loads a BLAS of its own, which must be found below.
from threadpoolctl import ThreadpoolController

_controller = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    with _controller.limit(limits=1, user_api="blas"):
        yield
