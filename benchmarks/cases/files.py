from benchmarks.cases import case
from benchmarks.trial import Trial


@case("file_upload")
async def upload(trial: Trial) -> None:
    text = " ".join(trial.prose.words(1_000))
    assert (await trial.timed(trial.person(), name="notes.txt", text=text))["file"]["size"] == len(text.encode())


@case("file_get")
async def get(trial: Trial) -> None:
    (author, reader), text = trial.people(2), " ".join(trial.prose.words(1_000))
    file_id = (await trial.call(author, "file_upload", name="notes.txt", text=text))["file"]["id"]
    await trial.call(author, "chat_send_message", channel_id="#general", body="Notes", file_ids=[file_id])
    assert (await trial.timed(reader, file_id=file_id))["file"]["text"] == text
