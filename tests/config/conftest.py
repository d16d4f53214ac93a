import pytest

from tests.config.world import make_world


@pytest.fixture
def world(db):
    return make_world()
