from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from runs import starting
from runs.models import Run
from runs.recovery import live_workers


def runs(request: HttpRequest) -> HttpResponse:
    page = Paginator(Run.objects.defer("parameters"), 50).get_page(request.GET.get("page"))
    return render(request, "runs/runs.html", {"page": page})


def progress(request: HttpRequest, run_id: int) -> HttpResponse:
    """Polled by runs/progress.html. The page around it loads again when the run ends."""
    run = get_object_or_404(Run.objects.defer("parameters"), pk=run_id)
    if not run.is_open:
        return HttpResponseClientRefresh()
    return render(
        request, "runs/stage.html", {"run": run, "no_worker": not live_workers().exists()}
    )


@require_POST
def cancel(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id)
    try:
        starting.cancel(run)
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect(run)
