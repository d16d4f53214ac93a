import pytest
from playwright.sync_api import expect

from clustering.models import Clustering, StatSet
from players.models import Line
from runs.execution import execute

NEW = "/manage/clusters/new/"


def test_an_empty_install_says_what_to_do(admin_client):
    assert "Import stats" in admin_client.get(NEW).text
    assert "New clustering" in admin_client.get("/clusters/").text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "Choose one stat"),
        ({"stat": "Goals", "stat0": "Hits"}, "needs both"),
        ({"stat": "Goals", "k": 15, "positions": "C"}, "at most"),
    ],
)
def test_the_form_names_a_mistake(league, admin_client, data, message):
    assert message in admin_client.post(NEW, data).text
    assert not Clustering.objects.exists()


def test_another_k_uses_the_frozen_players(league, admin_client, viewer_client, command):
    command("cluster", "--league=test-league", "--stat=Goals", "--min=Minutes=1")
    first = Clustering.objects.get()
    Line.objects.all().delete()
    url = f"/manage/clusters/{first.pk}/k/"
    assert viewer_client.post(url, {"k": 2}).status_code == 403
    assert "less than or equal to 20" in admin_client.post(url, {"k": 99}, follow=True).text
    page = admin_client.post(url, {"k": 2}).url
    execute(Clustering.objects.first().pk)
    assert "k = 2 was asked for" in viewer_client.get(page).text
    assert viewer_client.get(f"{page}players.csv").text.count("\n") == 31


@pytest.mark.parametrize("query", ["", "x=3&y=4&z=0", "x=99&z=x&cluster=x&page=9", "search=zzz"])
def test_any_view_of_many_stats_shows(league, viewer_client, command, query):
    stats = [f"--stat={stat}" for stat in league.groups.get().stats]
    command("cluster", "--league=test-league", *stats)
    response = viewer_client.get(f"{Clustering.objects.get().get_absolute_url()}?{query}")
    assert ("scatter3d" in response.text) == ("z=0" in query)
    assert "Component 1" in response.text


def test_a_single_player_has_pages(upload, command, admin_client):
    upload("Player,Goals,Hits\nAnn,1,2\n")
    command("cluster", "--league=l", "--stat=Goals", "--stat=Hits")
    assert "one cluster" in admin_client.get(Clustering.objects.get().get_absolute_url()).text
    assert (
        "No player passes" in admin_client.get(f"/clusters/similar/{Line.objects.get().pk}/").text
    )


def test_users_text_stays_text(admin_page, upload, command):
    upload("Player,<i>G</i>,Hits,Runs\n<b>x</b>,9,9,1\n=1+1,1,2,3\nAnn,2,1,2\n")
    rows = command("cluster", "--league=l", "--stat=<i>G</i>", "--stat=Hits", "--k=2")
    assert "'=1+1" in [row["name"] for row in rows]
    admin_page.goto(Clustering.objects.get().get_absolute_url() + "?search=x")
    admin_page.wait_for_selector("#map .drawn")
    expect(admin_page.locator("#map .annotation-text")).to_have_text("<b>x</b>")
    admin_page.locator("#map .point").first.hover(force=True)
    expect(admin_page.locator("#map .hovertext")).to_contain_text("<i>G</i>: 9")
    admin_page.goto(f"/clusters/similar/{Line.objects.get(player__name='Ann').pk}/")
    admin_page.wait_for_selector(".radar.drawn")
    expect(admin_page.locator(".radar .legend")).to_contain_text("<b>x</b>")


def test_snipers_and_archetypes_in_the_browser(admin_page, worker, import_real):
    page = admin_page
    import_real("NHL")
    import_real("NBA")
    page.goto("/clusters/")
    page.get_by_role("link", name="New clustering").click()
    page.get_by_label("League").select_option("NHL")
    page.get_by_label("SH%", exact=True).check()
    page.get_by_label("C", exact=True).check()
    page.get_by_label("Minimum 1").select_option("GP")
    page.get_by_label("At least").first.fill("21")
    page.get_by_label("How many").fill("5")
    page.get_by_role("button", name="Cluster the players").click()
    page.wait_for_selector("#clusters", timeout=60_000)
    expect(page.locator("#clusters tbody tr").first).to_have_text(
        "1 16.43 24.46 18.28 27 12%", use_inner_text=True
    )
    expect(page.locator("#leaders tbody tr").first).to_contain_text("Sam Reinhart")

    page.goto(f"{NEW}?league=nba")
    for stat in ["PTS", "REB", "AST"]:
        page.get_by_label(stat, exact=True).check()
    page.get_by_label("How many").fill("6")
    page.get_by_role("button", name="Cluster the players").click()
    page.wait_for_selector("#clusters", timeout=60_000)
    expect(page.locator("#clusters tbody tr").first).to_contain_text("152")
    page.get_by_role("link", name="Rename").click()
    page.get_by_role("textbox").first.fill("Elite big men")
    page.get_by_role("button", name="Save names").click()
    page.get_by_label("Find a player").fill("rodman")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#map [role=status]")).to_have_text("1 Dennis Rodman")
    expect(page.locator(".cluster-key")).to_contain_text("Elite big men")
    page.wait_for_selector("#map .drawn canvas", state="attached")


def test_a_younger_version_in_the_browser(admin_page, league):
    page = admin_page
    page.goto("/clusters/similar/")
    page.get_by_label("Player", exact=True).fill("yer 03")
    page.get_by_role("link", name="Player 03").click()
    page.get_by_role("link", name="A younger version").click()
    expect(page.locator("#matches tbody tr")).to_have_count(4)
    page.get_by_text("Stats and options").click()
    page.get_by_label("Hits").check()
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("button", name="Save stats").click()
    expect(page.locator("summary").first).to_contain_text("1 stat, saved for D")
    page.goto("/clusters/similar/")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Saved stats")).to_be_hidden()
    assert not StatSet.objects.exists()
