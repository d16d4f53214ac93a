import pytest

from tests.surveys.factories import make_expert, make_survey


@pytest.fixture
def survey(db):
    return make_survey()


@pytest.fixture
def expert(survey):
    return make_expert(survey)
