"""Who may open a page. The API has the same roles, in config/api/access.py."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware


class AccessMiddleware(LoginRequiredMiddleware):
    """Pages need a sign-in unless marked `login_not_required`; admins manage."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[Any, Any],
    ) -> HttpResponseBase | None:
        managing = request.path_info.startswith(("/manage/", "/records/"))
        if managing and request.user.is_authenticated and not request.user.is_staff:
            raise PermissionDenied("This page is for admins.")
        return super().process_view(request, view_func, view_args, view_kwargs)


class SlashMiddleware(CommonMiddleware):
    """Adds a missing slash with a 308. After a 301, a program's POST would arrive as a GET."""

    class response_redirect_class(HttpResponsePermanentRedirect):
        status_code = 308
