from django.db import models
from rest_framework_api_key.models import AbstractAPIKey


class ApiKey(AbstractAPIKey):
    can_write = models.BooleanField(
        default=False, help_text="A write key can also import, run surveys and fits, and publish."
    )

    @property
    def access(self) -> str:
        return "revoked" if self.revoked else "write" if self.can_write else "read"
