import secrets

from django.db import models
from django.utils import timezone

from players.models import League, Player, Season


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Survey(models.Model):
    league = models.ForeignKey(League, models.PROTECT, related_name="surveys")
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    question = models.CharField(max_length=200, default="Who is the better player?")
    season = models.ForeignKey(Season, models.PROTECT, related_name="surveys")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Expert(models.Model):
    survey = models.ForeignKey(Survey, models.CASCADE, related_name="experts")
    name = models.CharField(max_length=200)
    email = models.EmailField(blank=True)
    token = models.CharField(max_length=40, unique=True, default=new_token)
    is_simulated = models.BooleanField(default=False)
    is_excluded = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Answer(models.Model):
    class Verdict(models.TextChoices):
        LEFT = "left"
        RIGHT = "right"
        TIE = "tie"
        UNKNOWN_LEFT = "unknown_left"
        UNKNOWN_RIGHT = "unknown_right"

    class Source(models.TextChoices):
        RANDOM = "random"
        REPEATED = "repeated"
        ADAPTIVE = "adaptive"
        IMPORTED = "imported"

    expert = models.ForeignKey(Expert, models.CASCADE, related_name="answers")
    season = models.ForeignKey(Season, models.PROTECT, related_name="+", db_index=False)
    left = models.ForeignKey(Player, models.PROTECT, related_name="+")
    right = models.ForeignKey(Player, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=13, choices=Verdict)
    source = models.CharField(max_length=8, choices=Source)
    answered_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.left} or {self.right}: {self.verdict}"


class Ballot(models.Model):
    expert = models.ForeignKey(Expert, models.CASCADE, related_name="ballots")
    season = models.ForeignKey(Season, models.PROTECT, related_name="+")
    players = models.JSONField(help_text="Primary keys, best first.")
    unlisted_below = models.BooleanField(
        help_text="Whether unlisted players rank below the listed ones, or were unseen."
    )

    def __str__(self) -> str:
        return f"Ballot of {self.expert}, {self.season}"
