from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.serializers import IntegerField

MAX_PAGE_SIZE = 10_000


class Pagination(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"

    def get_page_size(self, request: Request) -> int:
        """Refuses a size past the limit. Cutting it down would pass for a complete list."""
        size = request.query_params.get("page_size") or self.page_size
        try:
            return IntegerField(min_value=1, max_value=MAX_PAGE_SIZE).run_validation(size)
        except ValidationError:
            message = f"Give a whole number from 1 to {MAX_PAGE_SIZE:,}."
            raise ValidationError({"page_size": message}) from None

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        page, size = super().get_schema_operation_parameters(view)
        page["schema"] |= {"minimum": 1}
        size["schema"] |= {"minimum": 1, "maximum": MAX_PAGE_SIZE, "default": self.page_size}
        return [page, size]
