from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from numerics.errors import InputError


@contextmanager
def as_user_mistakes() -> Iterator[None]:
    """What `numerics` refuses becomes the error that pages, the API and commands show."""
    try:
        yield
    except InputError as error:
        raise ValidationError(str(error)) from None
