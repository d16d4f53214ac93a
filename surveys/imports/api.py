from django.urls import path
from rest_framework import serializers

from players.import_api import ImportSerializer, ImportView
from surveys.imports.ballots import UNLISTED
from surveys.imports.panel import NEW, SKIP
from surveys.imports.views import ANSWERS, BALLOTS


class AnswerImportSerializer(ImportSerializer):
    survey = serializers.CharField(max_length=100, help_text="Made if it is new.")
    unknown = serializers.ChoiceField(
        [SKIP, NEW], required=False, help_text="What to do with names that the season lacks."
    )


class BallotImportSerializer(AnswerImportSerializer):
    unlisted = serializers.ChoiceField(list(UNLISTED.items()), default="below")
    expert = serializers.CharField(max_length=200, required=False)


class AnswerImportView(ImportView):
    """Import a file of pairwise answers, all or nothing."""

    importer = ANSWERS
    serializer_class = AnswerImportSerializer


class BallotImportView(ImportView):
    """Import a file of ranked lists, all or nothing."""

    importer = BALLOTS
    serializer_class = BallotImportSerializer


urlpatterns = [
    path("imports/answers/", AnswerImportView.as_view(), name="import-answers"),
    path("imports/ballots/", BallotImportView.as_view(), name="import-ballots"),
]
