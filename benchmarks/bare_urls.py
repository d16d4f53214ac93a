from django.contrib.auth.decorators import login_not_required
from django.http import JsonResponse
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt

from surveys.models import Answer


@login_not_required
@csrf_exempt
def insert(request):
    Answer.objects.create(**request.POST.dict())
    return JsonResponse({})


urlpatterns = [path("bare/", insert), path("", include("config.urls"))]
