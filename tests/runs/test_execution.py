from datetime import timedelta

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from players.models import League
from runs import execution, recovery, starting
from runs.models import Run

pytestmark = pytest.mark.django_db
STEPS = []


def compute(run, inputs, progress):
    for step in STEPS:
        step(run)
        progress(0.5, "Halfway")
    return lambda: League.objects.create(name=str(inputs["numbers"].sum()), slug=str(run.attempt))


@pytest.fixture
def run(settings, monkeypatch):
    settings.RUN_KINDS = {"sum": {"job": f"{__name__}.compute"}}
    monkeypatch.setattr(execution, "REPORT_SECONDS", 0)
    STEPS.clear()
    return starting.create_run("sum", "A sum", {}, {"numbers": np.arange(4)})


def results():
    return list(League.objects.values_list("name", flat=True))


def go_stale(run):
    Run.objects.filter(pk=run.pk).update(touched_at=timezone.now() - timedelta(hours=1))
    recovery.sweep()


def test_a_message_delivered_twice_gives_one_result(run):
    execution.execute(run.pk)
    execution.execute(run.pk)
    run.refresh_from_db()
    assert (run.state, run.attempt, results()) == ("finished", 1, ["6"])
    assert run.versions["numpy"] == np.__version__


def test_a_cancelled_run_stops_at_its_next_report(run):
    STEPS.extend([starting.cancel, lambda run: pytest.fail("It went on")])
    execution.execute(run.pk)
    run.refresh_from_db()
    assert (run.state, results()) == ("cancelled", [])


def test_a_finished_run_cannot_be_cancelled(run):
    execution.execute(run.pk)
    with pytest.raises(ValidationError, match="already finished"):
        starting.cancel(run)


def test_an_attempt_that_lost_the_run_saves_nothing(run, monkeypatch):
    monkeypatch.setattr(execution, "REPORT_SECONDS", 60)
    STEPS.append(lambda run: (go_stale(run), execution.claim(run.pk)))
    execution.execute(run.pk)
    run.refresh_from_db()
    assert (run.state, run.attempt, results()) == ("running", 2, [])


def test_a_run_fails_with_a_reason_after_three_dead_workers(run):
    for _ in range(3):
        assert execution.claim(run.pk)
        go_stale(run)
    run.refresh_from_db()
    assert run.state == "failed"
    assert "died 3 times" in run.error


def test_a_run_past_its_time_limit_fails(run, settings):
    settings.RUN_LIMIT_SECONDS = 0
    STEPS.append(id)
    with pytest.raises(ValidationError, match="passed the limit"):
        execution.execute_in_foreground(run)


def test_a_fault_in_a_job_fails_the_run(run):
    STEPS.append(lambda run: 1 / 0)
    execution.execute(run.pk)
    run.refresh_from_db()
    assert (run.state, results()) == ("failed", [])
    assert "ZeroDivisionError" in run.error
