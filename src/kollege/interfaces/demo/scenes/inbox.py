"""Everyone has dealt with the older items. A few new mentions wait."""

from kollege.interfaces.demo.stage import Scene, Stage


def play(stage: Stage) -> Scene:
    yield stage.workdays_ago(1, "16:30")
    for member in stage.call("anna", "account_list_members")["members"]:
        if items := stage.call(member["handle"], "inbox_wait", wait_seconds=0)["items"]:
            stage.call(member["handle"], "inbox_ack", item_ids=[item["id"] for item in items])

    yield stage.minutes_ago(95)
    stage.say("greta", "#lindner-projekt", "@anna wann können wir die Vorbestellung im Laden ausprobieren?")
    yield stage.minutes_ago(40)
    stage.say("jonas", "#relaunch", "@anna die Referenzen sind fertig. @pixel prüfst du bitte die Kontraste?")
    yield stage.minutes_ago(12)
    stage.say("mira", "#lindner-intern", "@scout fass bitte zusammen, was Greta sich bisher gewünscht hat.")
