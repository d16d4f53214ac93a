"""One BLAS thread: these matrices are too small for two, and results then repeat exactly."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def controller(with_scipy: bool) -> ThreadpoolController:
    """Finding the libraries is slow. SciPy brings one more, and web processes never load it."""
    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    with controller("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"):
        yield
