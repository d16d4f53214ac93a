"""Refusals and faults: a styled page, or under /api/ the API's one error shape."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

KINDS = {
    400: ("bad_request", "That request cannot be used"),
    403: ("permission_denied", "You cannot do that"),
    404: ("not_found", "Page not found"),
    413: ("too_large", "That is too large"),
    429: ("throttled", "Too many tries"),
    500: ("server_error", "Something went wrong"),
}


def error_body(code: str, message: str, fields: dict[str, Any] | None = None) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "fields": fields or {}}}


def refuse(request: HttpRequest, status: int, message: str) -> HttpResponse:
    code, title = KINDS[status]
    if request.path_info.startswith("/api/"):
        return JsonResponse(error_body(code, message), status=status)
    context = {"status": status, "title": title, "message": message}
    # After a fault the page must not look up who is signed in: the database may be the cause.
    page = render_to_string("error.html", context, None if status == 500 else request)
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20
        return refuse(request, 413, f"Apart from files, a form may hold {megabytes:g} MB.")
    if isinstance(exception, TooManyFieldsSent):
        fields = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        return refuse(request, 413, f"A request may have {fields:,} fields.")
    return refuse(request, 400, "The request is malformed.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, str(exception) or "Your account may not do this.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(
        request,
        403,
        "The form has expired, or this browser blocks cookies. Go back, reload and try again.",
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 404, "There is nothing at this address. Check that it is complete.")


def locked_out(request: HttpRequest, *details: object) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    return refuse(request, 429, f"Too many wrong passwords. Try again in {minutes} minutes.")


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, 500, "The fault is ours, and is in the log. Try again in a moment.")
