"""Channels, threads, reactions, pins, stars, DMs and a group."""

from kollege.interfaces.demo.stage import Scene, Stage

CLIENT = "Bäckerei Lindner"
CHANNELS = [
    ("General", "kaffeeküche", False, "Alles außer Arbeit", ["jonas", "mira", "tobias"]),
    ("General", "leitung", True, "Zahlen und Personal", ["tobias"]),
    ("Website", "relaunch", False, "Unsere eigene Website", ["jonas", "mira", "scout", "pixel"]),
    (CLIENT, "lindner-intern", False, "Ohne die Kundin", ["jonas", "mira", "scout"]),
    (CLIENT, "lindner-projekt", False, "Gemeinsam mit Greta Lindner", ["jonas", "mira", "greta"]),
]


def play(stage: Stage) -> Scene:
    yield stage.workdays_ago(29, "08:00")
    for workspace, name, private, description, members in CHANNELS:
        fields = {"name": name, "private": private, "description": description, "user_ids": members}
        stage.call("anna", "chat_create_channel", workspace_id=workspace, **fields)
    yield from _in_channels(stage)
    yield from _among_themselves(stage)


def _in_channels(stage: Stage) -> Scene:
    say, react = stage.say, stage.react

    yield stage.workdays_ago(4, "08:40")
    say("anna", "#general", "Dies sind **Beispieldaten**: Agentur, Kundin und alle Personen sind erfunden.")
    plan = say("anna", "#general", "Diese Woche:\n\n1. Vorbestellung für Lindner testen\n2. Unseren Relaunch abnehmen")
    react(plan, "👍", "jonas", "mira", "tobias")
    stage.call("anna", "chat_pin", message_id=plan)
    stage.call("anna", "chat_star", channel_id="#lindner-projekt")

    yield stage.workdays_ago(4, "11:15")
    wish = say("greta", "#lindner-projekt", "Können Kunden bei der Vorbestellung auch die Filiale wählen?")
    yield stage.workdays_ago(4, "11:40")
    say("mira", "#lindner-projekt", "Ja, gleich im ersten Schritt. Gilt überall dieselbe Abholzeit?", thread_id=wish)
    hours = say("greta", "#lindner-projekt", "Fast: ab 6:30 Uhr, am Markt erst ab 7 Uhr.", thread_id=wish)
    react(hours, "✅", "mira")
    stage.call("mira", "chat_pin", message_id=hours)
    say("mira", "#lindner-intern", "Die Filialwahl stand nicht im Angebot. Ich schätze sechs Stunden mehr.")

    yield stage.workdays_ago(3, "09:20")
    slow = say("jonas", "#relaunch", "Die Startseite lädt auf dem Handy spürbar langsam. @pixel findest du den Grund?")
    fix = 'Das Titelbild hat 3,8 MB. Als AVIF genügt ein Bruchteil:\n\n```html\n<img src="titel.avif" alt="">\n```'
    react(say("pixel", "#relaunch", fix, thread_id=slow), "🎉", "jonas", "mira")
    yield stage.workdays_ago(3, "10:05")
    say("jonas", "#relaunch", "Eingebaut, jetzt ist sie sofort da.", thread_id=slow)

    yield stage.workdays_ago(3, "14:30")
    react(say("tobias", "#kaffeeküche", "In der Küche stehen Franzbrötchen von Lindner."), "😋", "anna", "jonas")
    say("tobias", "#leitung", "Die Rechnungen für den letzten Monat sind raus. Zwei ältere sind noch offen.")


def _among_themselves(stage: Stage) -> Scene:
    say = stage.say

    yield stage.workdays_ago(2, "10:10")
    research = stage.call("anna", "chat_start_dm", user_id="scout")["channel"]["id"]
    say("anna", research, "Was sollten wir Greta vor dem Start der Vorbestellung noch fragen?")
    say("scout", research, "Drei Dinge sind offen:\n\n- Bestellschluss\n- Allergene je Produkt\n- Bezahlung vor Ort")

    yield stage.workdays_ago(2, "15:45")
    group = stage.call("mira", "chat_start_group", user_ids=["anna", "jonas"])["channel"]["id"]
    say("mira", group, "Proben wir die Präsentation für Lindner vorher einmal zu dritt?")
    say("jonas", group, "Gern. Ich bringe das Testgerät mit.")

    yield stage.workdays_ago(1, "13:05")
    direct = stage.call("jonas", "chat_start_dm", user_id="anna")["channel"]["id"]
    say("jonas", direct, "Hast du zehn Minuten für die Domain-Umstellung?")
    say("anna", direct, "Ja, um halb drei.")
