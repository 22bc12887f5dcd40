"""The import from start to end: check the whole export, plan, and then write in batches."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby, pairwise
from pathlib import Path

from kollege.administration.imports.common.batches import rare_collections
from kollege.administration.imports.common.importer import Progress
from kollege.administration.imports.slack import history, packing, uploads
from kollege.administration.imports.slack.archive import open_archive
from kollege.administration.imports.slack.channel_writer import ChannelWriter
from kollege.administration.imports.slack.drafts import Drafter, MessageDraft
from kollege.administration.imports.slack.export import Post, SlackExport
from kollege.administration.imports.slack.people import plan_people, store_person
from kollege.administration.imports.slack.pipeline import Pipeline, open_pipeline
from kollege.administration.imports.slack.places import Place, Places
from kollege.administration.imports.slack.summary import ImportSummary
from kollege.administration.imports.slack.word_process import WordProcess, open_word_process
from kollege.core import events
from kollege.core.ids import new_id
from kollege.core.site import Site, Transaction
from kollege.core.text.slack.markup import Markup
from kollege.db.copying import batched
from kollege.modules.chat.tables import channels
from kollege.services.files.limits import MAX_FILE_BYTES

PEOPLE_A_BATCH = 100


@dataclass(frozen=True)
class ImportOptions:
    path: Path
    account_id: int
    workspace_id: int
    # A Slack user -> the handle of the member who they are.
    mapping: Mapping[str, str]
    dry_run: bool
    # Whether the channels' members are let into a restricted workspace.
    join_workspace: bool = False


def import_slack(site: Site, options: ImportOptions, progress: Progress) -> ImportSummary:
    summary = ImportSummary()
    with open_archive(options.path) as archive, rare_collections():
        export = SlackExport(archive, site.clock(), summary)
        export.check(partial(progress, "checking"))
        for source in archive.uploads.values():
            if source.size <= MAX_FILE_BYTES:
                uploads.check_upload(source)
        with open_pipeline(site, options.account_id) as pipeline:
            _Import(site, pipeline, options, export, summary).run(progress)
    return summary


class _Import:
    """A dry run takes the same way, and leaves out each write."""

    def __init__(
        self, site: Site, pipeline: Pipeline, options: ImportOptions, export: SlackExport, summary: ImportSummary
    ) -> None:
        self._site, self._pipeline, self._export, self._summary = site, pipeline, export, summary
        self._account_id, self._writes = options.account_id, not options.dry_run
        self._places = Places(options.account_id, options.workspace_id, summary)
        self._channel_writer = ChannelWriter(
            options.account_id, export.instant, summary, join_workspace=options.join_workspace
        )
        with pipeline.reading() as tx:
            self._people = plan_people(tx, options.account_id, export, options.mapping, summary)
            self._places.plan(tx, export.conversations, self._people)
            self._channel_writer.report_outsiders(tx, self._places.all)
        self._handles = {slack_id: person.handle for slack_id, person in self._people.items()}
        self._posts_read = 0

    def run(self, progress: Progress) -> None:
        histories = ((place, self._drafts(place, progress)) for place in self._places.all)
        if not self._writes:
            for batch in packing.in_batches(histories):
                self._foresee(batch)
            return
        self._store_people()
        with open_word_process() as process:
            for batch in _prepared(packing.in_batches(histories), process):
                self._store_uploads(batch.drafts)
                self._write(batch)
        if self._summary.messages or self._summary.channels:
            with self._pipeline.writing() as tx:
                events.record(tx, self._account_id, "account.imported")  # Open apps load everything afresh.
        self._pipeline.finish()

    def _store_people(self) -> None:
        newcomers = (person for person in self._people.values() if not person.imported_before)
        for people in batched(newcomers, PEOPLE_A_BATCH):
            with self._pipeline.writing() as tx:
                for person in people:
                    store_person(tx, self._account_id, person)

    def _markup(self, place: Place) -> Markup:
        return Markup(self._handles, partial(self._places.name_seen_from, place))

    def _drafts(self, place: Place, progress: Progress) -> Iterator[MessageDraft]:
        markup = self._markup(place)
        drafter = Drafter(self._people, self._export.archive.uploads, markup, self._summary)
        self._channel_writer.count_unkept(place, markup)
        for posts in batched(self._export.posts(place.conversations), packing.MESSAGES_A_BATCH):
            yield from filter(None, map(drafter.draft, self._new_among(posts)))
            self._posts_read += len(posts)
            progress("importing", self._posts_read, self._export.message_count)

    def _new_among(self, posts: list[Post]) -> list[Post]:
        with self._pipeline.reading() as tx:
            known = history.imported_before(tx, self._account_id, [post.key for post in posts])
        self._summary.skip("messages", "they were imported before", len(known))
        return [post for post in posts if post.key not in known]

    def _foresee(self, batch: packing.Batch) -> None:
        with self._pipeline.reading() as tx:
            for part in batch.parts:
                for draft in part.drafts:
                    self._places.target_for(tx, part.place, draft.created_at)

    def _store_uploads(self, drafts: list[MessageDraft]) -> None:
        if any(draft.uploads for draft in drafts):
            with self._pipeline.writing(wait=True) as tx:
                uploads.announce_uploads(tx, self._account_id, drafts)
            uploads.store_uploads(self._site.settings, drafts)

    def _write(self, batch: packing.Batch) -> None:
        with self._pipeline.writing() as tx:
            for part in batch.parts:
                self._write_part(tx, part)
            history.complete(tx, self._account_id, batch.drafts)

    def _write_part(self, tx: Transaction, part: packing.Part) -> None:
        place, markup = part.place, self._markup(part.place)
        for target in place.targets:
            if part.is_first:
                self._channel_writer.open(tx, place, target, markup)
            # Someone may have written since the last batch.
            target.last_message_at = tx.get_one(channels, id=target.channel_id).last_message_at or 0
        for target, run in groupby(part.drafts, lambda draft: self._places.target_for(tx, place, draft.created_at)):
            if not target.channel_id:
                self._channel_writer.open(tx, place, target, markup)
            history.append(tx, tx.get_one(channels, id=target.channel_id), list(run))
        for target in place.targets if part.is_last else ():
            self._channel_writer.finish(tx, place, target)


def _prepared(batches: Iterator[packing.Batch], process: WordProcess) -> Iterator[packing.Batch]:
    """It reads one batch ahead, whose words are worked out while the caller writes."""
    for ready, following in pairwise(chain([None], batches, [None])):
        if ready:
            for draft, words in zip(ready.drafts, process.answer(), strict=True):
                draft.public_id, draft.words = new_id("msg"), words
        if following:
            process.ask([draft.body for draft in following.drafts])
        if ready:
            yield ready
