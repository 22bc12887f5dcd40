"""The last workday in #general, which is the first screen that a visitor sees."""

from kollege.interfaces.demo.stage import Scene, Stage

PLAN = (
    "Guten Morgen! Heute zählt vor allem der **Relaunch**:\n\n"
    "- Jonas richtet die Weiterleitungen ein\n- Mira schreibt den Newsletter\n- Um 15 Uhr nehmen wir gemeinsam ab"
)
OPEN_POINTS = (
    "Vor dem Umschalten fehlt noch:\n\n"
    "1. **Weiterleitungen** der alten Adressen (Jonas)\n"
    "2. **Referenzen**: sechs stehen, der Rest ist in Arbeit (Mira)\n"
    "3. **Kontaktformular**: korrigiert, wartet auf Jonas' Review\n\n"
    "Laut Daily fehlt Jonas außerdem der Zugang zum DNS."
)


def play(stage: Stage) -> Scene:
    def say(handle: str, body: str, thread_id: str | None = None) -> str:
        return stage.say(handle, "#general", body, thread_id=thread_id)

    yield stage.workdays_ago(1, "09:05")
    stage.react(say("anna", PLAN), "👍", "jonas", "mira", "tobias")

    yield stage.workdays_ago(1, "10:50")
    offer = say("tobias", "Die Stadtbücherei hat unser Angebot angenommen. Es geht nächsten Monat los.")
    stage.react(offer, "🎉", "anna", "jonas", "mira")
    yield stage.workdays_ago(1, "11:02")
    say("mira", "Wie schön! Ist die Fassung in Leichter Sprache dabei?", offer)
    say("tobias", "Ja, mit zwölf Stunden.", offer)
    say("anna", "Ich lade zum Auftakt ein, sobald der Relaunch draußen ist.", offer)

    yield stage.workdays_ago(1, "13:40")
    say("anna", "@scout was ist für den Relaunch noch offen?")
    stage.react(say("scout", OPEN_POINTS), "🙏", "anna", "jonas")
    yield stage.workdays_ago(1, "13:52")
    stage.react(say("tobias", "@jonas den DNS-Zugang habe ich dir eben im Passwortmanager freigegeben."), "✅", "jonas")

    yield stage.workdays_ago(1, "16:10")
    done = say("jonas", "Die Abnahme ist durch. Wenn die Weiterleitungen stehen, schalten wir um.")
    stage.react(done, "🚀", "anna", "mira")
    say("pixel", "Ich prüfe danach jede alte Adresse und melde, was ins Leere führt.", done)
    yield stage.workdays_ago(1, "16:18")
    say("mira", "Dann bringe ich zum Start Franzbrötchen mit. Schönen Feierabend!")
