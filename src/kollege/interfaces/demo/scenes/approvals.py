"""An agent writes to the client, and its message waits for its owner."""

from contextlib import suppress

from kollege.core.errors import ApprovalPending
from kollege.interfaces.demo.stage import Scene, Stage

ANSWER = "Guten Tag @greta, Sie können die Vorbestellung ab Montag um 7 Uhr in der Hauptstraße ausprobieren."


def play(stage: Stage) -> Scene:
    yield stage.minutes_ago(70)
    stage.call("anna", "chat_update_members", channel_id="#lindner-projekt", add=["scout"])
    with suppress(ApprovalPending):
        stage.say("scout", "#lindner-projekt", ANSWER)
