"""Working out texts' words and search terms in a second process, while the import writes on another core."""

import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import PIPE, Popen
from typing import IO, cast

from kollege.core.errors import Unavailable
from kollege.core.text.words import Words

COMMAND = (sys.executable, "-P", "-m", __name__)
_OTHER_END_IS_GONE = (EOFError, BrokenPipeError, pickle.UnpicklingError)


class WordProcess:
    def __init__(self, process: Popen[bytes]) -> None:
        self._texts, self._words = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

    def ask(self, texts: list[str]) -> None:
        """Only once the last answer has been taken."""
        with _as_refusal():
            _send(texts, self._texts)

    def answer(self) -> list[Words]:
        with _as_refusal():
            return cast(list[Words], pickle.load(self._words))


@contextmanager
def open_word_process() -> Iterator[WordProcess]:
    """Ctrl-C does not reach its group. It is ended here, or by the end of its input if the import is killed."""
    process = Popen(COMMAND, stdin=PIPE, stdout=PIPE, process_group=0)
    try:
        yield WordProcess(process)
    finally:
        process.kill()
        process.communicate()


@contextmanager
def _as_refusal() -> Iterator[None]:
    try:
        yield
    except _OTHER_END_IS_GONE:
        raise Unavailable(
            "The import's second process has ended early. The same command goes on where this one stopped.",
            de="Der zweite Prozess des Imports hat vorzeitig geendet. Derselbe Befehl macht an dieser Stelle weiter.",
        ) from None


def _send(values: list[str] | list[Words], pipe: IO[bytes]) -> None:
    pickle.dump(values, pipe)
    pipe.flush()


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Then it ends without a word when nobody listens any more.
    with suppress(*_OTHER_END_IS_GONE):
        while True:
            _send(list(map(Words.of, pickle.load(sys.stdin.buffer))), sys.stdout.buffer)
