from django import template
from django.db.models import QuerySet

from ratings.models import Fit
from surveys.models import Survey

register = template.Library()


@register.simple_tag
def recent_fits(survey: Survey) -> QuerySet[Fit]:
    """For the survey's own page, whose app sits below this one."""
    return survey.fits.select_related("run").defer("arrays", "features")[:5]
