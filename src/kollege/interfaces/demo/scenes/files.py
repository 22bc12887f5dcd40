"""A file that the agency shares with its client."""

from kollege.interfaces.demo.stage import Scene, Stage

OPENING_HOURS = "Filiale,Abholung ab,Abholung bis\nHauptstraße,06:30,18:00\nAm Markt,07:00,14:00\nBahnhof,06:30,20:00\n"


def play(stage: Stage) -> Scene:
    yield stage.workdays_ago(2, "09:30")
    file = stage.call("mira", "file_upload", name="abholzeiten.csv", text=OPENING_HOURS)["file"]
    sent = stage.say("mira", "#lindner-projekt", "@greta stimmen diese Abholzeiten so?", file_ids=[file["id"]])
    yield stage.workdays_ago(2, "12:20")
    stage.say("greta", "#lindner-projekt", "Alles richtig, danke!", thread_id=sent)
