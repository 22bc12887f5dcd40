"""Taking items: one, or all that come, in every account of the agent."""

import logging
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from kollege.interfaces.cli.output import CommandError
from kollege.interfaces.runner.run import Job, Outcome, Run
from kollege.interfaces.runner.server import Waits, countdown, persist

WAIT_SECONDS = 25
LOOK_FOR_ACCOUNTS_SECONDS = 30
# How long a single run waits for a server that is away. One that serves on waits for ever.
ONCE_PATIENCE_SECONDS = 15

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, job: Job, *, accounts: Sequence[str], parallel: int, attempts: int) -> None:
        self._job, self._chosen, self._parallel = job, accounts, parallel
        self._terms = {"lease_seconds": job.lease_seconds, "max_attempts": attempts}
        self._waits = Waits(job.server)
        self._failure: BaseException | None = None
        self._handle = ""

    def until_signalled(self, work: Callable[[], Outcome | None]) -> Outcome | None:
        """The work gets a thread, since a handler that interrupted it could wait for a lock that it holds."""
        first_signal = threading.Lock()

        def stop_once(*_: object) -> None:
            # A second signal can interrupt this handler, and must not wait for the locks that it holds.
            if first_signal.acquire(blocking=False):
                self.stop()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop_once)
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(work).result()

    def stop(self) -> None:
        """End the commands and give their items back. The waits end first, or they would lease those items anew."""
        self._waits.hang_up()
        self._job.stopping.set()

    def serve(self) -> None:
        """Until `stop`, or until a failure that no retry can mend."""
        threads: dict[str, threading.Thread] = {}
        try:
            accounts = self._sign_in()
            while True:
                for account_id in accounts:
                    if account_id not in threads or not threads[account_id].is_alive():
                        threads[account_id] = threading.Thread(target=self._serve_account, args=[account_id])
                        threads[account_id].start()
                if self._job.stopping.wait(LOOK_FOR_ACCOUNTS_SECONDS):
                    break
                accounts = self._accounts()
        except Exception as error:
            self._fail(error)
        for thread in threads.values():
            thread.join()
        if self._failure:
            raise self._failure

    def take_one(self) -> Outcome | None:
        """None if no item is waiting."""
        patience = countdown(ONCE_PATIENCE_SECONDS)
        for account_id in self._sign_in(patience):
            if leased := self._lease(account_id, 0, patience):
                return Run(self._job, self._handle, account_id, leased).perform()
        log.info("No item is waiting.")
        return None

    def answer_prompt(self, prompt: str, channel: str) -> Outcome:
        account_id, *others = accounts = self._sign_in(countdown(ONCE_PATIENCE_SECONDS))
        if others:
            raise CommandError("invalid", f"Choose the channel's account with --account: one of {', '.join(accounts)}.")
        # Neither the call nor the run is repeated: the one would act twice, and for the other no runner may be left.
        arguments = {"account_id": account_id, "channel_id": channel, "prompt": prompt}
        started = self._job.server.call("run_start", {**arguments, **self._terms, "max_attempts": 1})
        return Run(self._job, self._handle, account_id, started["run"]).perform()

    def _serve_account(self, account_id: str) -> None:
        log.info("@%s is waiting for items in %s", self._handle, account_id)
        places = threading.Semaphore(self._parallel)

        def finished(run: Future[Outcome]) -> None:
            if error := run.exception():
                self._fail(error)
            places.release()

        with ThreadPoolExecutor(self._parallel) as pool:
            try:
                while places.acquire() and not self._job.stopping.is_set():
                    if leased := self._lease(account_id, WAIT_SECONDS):
                        run = Run(self._job, self._handle, account_id, leased)
                        pool.submit(run.perform).add_done_callback(finished)
                    else:
                        places.release()
            except Exception as error:
                if self._has_left(account_id):
                    log.warning("@%s can no longer act in %s: %s", self._handle, account_id, error)
                else:
                    self._fail(error)

    def _has_left(self, account_id: str) -> bool:
        try:
            return account_id not in self._accounts()
        except CommandError:
            return False

    def _fail(self, error: BaseException) -> None:
        # Stopping makes calls fail, and those are no news.
        if not (isinstance(error, CommandError) and self._waits.hung_up.is_set()):
            self._failure = self._failure or error
        self.stop()

    def _sign_in(self, patience: Callable[[], float] | None = None) -> list[str]:
        me = self._call("whoami", patience)
        self._handle = me["current_user"]["handle"]
        if not me["current_user"]["is_agent"]:
            raise CommandError(
                "forbidden", f"KOLLEGE_TOKEN belongs to @{self._handle}, a person. The runner needs an agent's token."
            )
        reached = [account["id"] for account in me["accounts"]]
        if not reached:
            raise CommandError(
                "forbidden",
                f"@{self._handle} can act in no account. It and its owner must be active members, and it not paused.",
            )
        for account_id in self._chosen:
            if account_id not in reached:
                raise CommandError(
                    "not_found", f"This token does not reach {account_id!r}. It reaches {', '.join(reached)}."
                )
        return self._among_chosen(me)

    def _accounts(self) -> list[str]:
        return self._among_chosen(self._call("whoami"))

    def _among_chosen(self, me: dict[str, Any]) -> list[str]:
        return [account["id"] for account in me["accounts"] if not self._chosen or account["id"] in self._chosen]

    def _lease(self, account_id: str, wait: int, patience: Callable[[], float] | None = None) -> dict[str, Any] | None:
        return self._call("inbox_lease", patience, account_id=account_id, wait_seconds=wait, **self._terms).get("run")

    def _call(self, tool: str, patience: Callable[[], float] | None = None, **arguments: Any) -> dict[str, Any]:
        return persist(partial(self._waits.call, tool, arguments), self._waits.hung_up, patience=patience)
