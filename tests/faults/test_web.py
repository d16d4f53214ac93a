from concurrent.futures import ThreadPoolExecutor

from tests.club import repeating
from tests.install import wait_for


def test_killing_the_web_server_under_load_loses_no_acknowledged_answer(club):
    server = club.serve("--no-worker")
    scouts = club.invite(20)
    with repeating([scout.answer for scout in scouts], pause=0.02):
        wait_for(lambda: all(len(scout.acknowledged) >= 5 for scout in scouts))
        assert not any(scout.errors for scout in scouts)  # Twenty at one address, unthrottled.
        club.install.kill(server)
        wait_for(lambda: all(scout.errors for scout in scouts))

    club.serve("--no-worker")
    assert not club.lost_answers(scouts)
    for scout in scouts:
        scout.answer()  # The one that was cut off, which may have been stored already.
    stored = [expert["answers"] for expert in club.api("GET", "surveys/panel/experts/")["results"]]
    assert stored[-20:] == [len(scout.acknowledged) for scout in scouts]


def test_admins_who_publish_at_once_take_turns(club):
    club.serve()
    [ranking] = club.finished(club.start_fit())["rankings"]

    def publish_at_once(**body):
        body["ranking"] = ranking["id"]
        with ThreadPoolExecutor(8) as pool:
            responses = pool.map(lambda _: club.request("POST", "editions/", body), range(8))
        return sorted(response.status_code for response in responses)

    assert publish_at_once(name="Spring") == [201] + [400] * 7
    assert publish_at_once() == [201] * 8
    editions = club.api("GET", "editions/")["results"]
    assert len({edition["slug"] for edition in editions}) == 9
    assert club.api("GET", "editions/club/latest/") == editions[0]
