import re

from benchmarks import web
from benchmarks.data.size import Size
from benchmarks.installation import Backend


def test_the_benchmark_opens_every_screen_and_the_first_load_is_light(chromium, tmp_path, monkeypatch):
    monkeypatch.setattr(web, "PAUSE_MILLISECONDS", 0)
    monkeypatch.setattr(web, "CHANNELS_A_ROUND", 2)
    tiny = Size("tiny", members=10, workspaces=3, channels=6, messages=300, tasks=30)
    _, weight, _, table = web.time_web(chromium, tmp_path, Backend.sqlite, tiny, rounds=1)

    assert 20 < float(re.search(r"([\d.]+) kB", weight)[1]) <= 120
    assert "| a channel not yet visited | 2 |" in table
    assert {"inbox", "search", "channels", "settings", "settings/members"} <= set(re.findall("`(.+)`", table))

    *_, table = web.time_web(chromium, tmp_path, Backend.sqlite, tiny, rounds=1, only=["tasks"])
    assert re.findall("`(.+)`", table) == ["tasks"]
