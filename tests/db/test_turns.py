from contextlib import closing

import pytest

from kollege.db import turns


class Time:
    def __init__(self):
        self.now = 1_000.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def test_a_long_job_pauses_for_longer_while_others_write(world, monkeypatch):
    monkeypatch.setattr(turns, "time", time := Time())
    with closing(world.site.database.connect()) as connection:
        job = turns.Turns(connection)

        def pause_after(seconds):
            with connection.transaction(write=True):
                job.begin()
                time.sleep(seconds)
            job.end()
            ended = time.now
            job.wait()
            return pytest.approx(time.now - ended)

        shared = turns.PAUSE_SHARE
        alone = turns.LEAST_PAUSE_SECONDS if connection.dialect.name == "sqlite" else shared
        assert [pause_after(1), pause_after(1)] == [alone, alone]
        world.anna.say("#general", "Is the import done?")
        assert [pause_after(1), pause_after(1), pause_after(0)] == [shared, shared, turns.LEAST_PAUSE_SECONDS]
        time.sleep(turns.QUIET_SECONDS)
        assert pause_after(1) == alone
