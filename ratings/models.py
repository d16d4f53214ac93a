from django.db import models
from django.urls import reverse
from django.utils import timezone

from players.models import League, Player, Season
from runs.models import Run
from surveys.models import Survey


class Fit(models.Model):
    """A run that finds a formula. Its report and weights are written when the run finishes."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True)
    survey = models.ForeignKey(Survey, models.PROTECT, related_name="fits")
    is_simulated = models.BooleanField(help_text="Whether any of its answers were simulated.")
    features = models.JSONField(help_text="Recipes, columns, dropped stats and positions rated.")
    arrays = models.BinaryField(default=b"", help_text="A numerics.formula.Formula.")
    scale = models.JSONField(null=True, blank=True, help_text="A ratings.scale.Scale.")
    report = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["-run_id"]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("ratings:fit", args=[self.pk])

    def main_ranking(self) -> "Ranking":
        """That of the latest season with answers."""
        return self.rankings.filter(is_trained=True).reverse()[:1].get()


class Ranking(models.Model):
    """What a formula makes of one season. Written once."""

    fit = models.ForeignKey(Fit, models.PROTECT, related_name="rankings")
    season = models.ForeignKey(Season, models.PROTECT, related_name="+")
    is_trained = models.BooleanField(help_text="Whether the fit had answers on this season.")
    is_simulated = models.BooleanField()
    size = models.PositiveIntegerField()
    slope = models.FloatField(help_text="Log-odds of being preferred, for each point of rating.")
    consensus_slope = models.FloatField()
    terms = models.JSONField(help_text="The group and label of each entry of a breakdown.")
    tiers = models.JSONField()
    choices = models.JSONField(help_text="The groups, positions and teams that it holds.")
    has_ages = models.BooleanField()
    missing_stats = models.JSONField(help_text="Stats of the formula that the season lacks.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = [models.F("season__year").asc(nulls_first=True), "id"]

    def __str__(self) -> str:
        return f"Run {self.fit_id} on {self.season}"

    def get_absolute_url(self) -> str:
        return reverse("ratings:table", kwargs={"ranking": self.pk})


class Rating(models.Model):
    """A row of a ranking. It copies what it shows of the player, which an import may change."""

    ranking = models.ForeignKey(Ranking, models.CASCADE, related_name="ratings", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    key = models.CharField(max_length=100)
    name = models.CharField(max_length=200)
    folded_name = models.TextField()
    group = models.CharField(max_length=60)
    team = models.CharField(max_length=200)
    position = models.CharField(max_length=100)
    age = models.SmallIntegerField(null=True)
    rank = models.PositiveIntegerField()
    best_rank = models.PositiveIntegerField()
    worst_rank = models.PositiveIntegerField()
    group_rank = models.PositiveIntegerField()
    rating = models.FloatField()
    rating_low = models.FloatField()
    rating_high = models.FloatField()
    consensus = models.FloatField()
    consensus_rank = models.PositiveIntegerField()
    tier = models.PositiveSmallIntegerField()
    wins = models.PositiveIntegerField()
    losses = models.PositiveIntegerField()
    ties = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("ranking", "player", name="one_rating")]
        indexes = [models.Index("ranking", "rank", "id", name="ratings_by_rank")]

    def __str__(self) -> str:
        return self.name

    @property
    def summary(self) -> str:
        age = f"age {self.age}" if self.age else ""
        return " · ".join(filter(None, [self.team, self.position, age]))

    @property
    def answers(self) -> int:
        return self.wins + self.losses + self.ties


class Breakdown(models.Model):
    """Why a rating is what it is. Apart from it, so that tables scan narrow rows."""

    rating = models.OneToOneField(Rating, models.CASCADE, primary_key=True)
    terms = models.BinaryField(help_text="Float64: each term's points, then each term's stat.")
    record = models.BinaryField(help_text="Int64 rows: opponent, wins, losses, ties.")

    def __str__(self) -> str:
        return f"Breakdown of {self.rating}"


class Edition(models.Model):
    """A published ranking. Who may see it can change; what it says cannot."""

    league = models.ForeignKey(League, models.PROTECT, related_name="editions")
    ranking = models.ForeignKey(Ranking, models.PROTECT, related_name="editions")
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=100, allow_unicode=True)
    is_public = models.BooleanField(default=False)
    published_at = models.DateTimeField(default=timezone.now)
    rolled_back_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint("league", "slug", name="one_edition_by_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("ratings:table", kwargs={"league": self.league.slug, "edition": self.slug})
