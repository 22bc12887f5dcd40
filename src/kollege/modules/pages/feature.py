from kollege.core.calls.schemas import Extends
from kollege.core.contributions import Feature
from kollege.core.modules import ModuleTitle
from kollege.core.privacy import hooks as privacy_hooks
from kollege.identity.accounts import hooks as account_hooks
from kollege.modules.pages import (
    demo,
    erasing,
    feed,
    inbox_source,
    places,
    privacy,
    search_kind,
    visibility,
)
from kollege.modules.pages.editing import sharing
from kollege.modules.pages.tools import arranging, editor, history, importing, overview, reading, writing
from kollege.services.files.hooks import file_erased
from kollege.services.inbox.items import Item
from kollege.services.live.feeds import Event
from kollege.services.search.kinds import Hit

FEATURE = Feature(
    ModuleTitle("pages", "Pages", de="Seiten"),
    # Operations
    arranging.page_attach,
    arranging.page_delete,
    arranging.page_remove_file,
    arranging.page_update,
    editor.page_combine,
    editor.page_preview,
    history.page_get_version,
    history.page_list_versions,
    history.page_restore,
    importing.page_import,
    overview.page_list_branches,
    reading.page_get,
    reading.page_list,
    reading.page_list_archived,
    writing.page_write,
    # The inbox, search and files
    inbox_source.ITEMS,
    search_kind.IN_SEARCH,
    search_kind.FILES,
    # Live events
    feed.page_events,
    *feed.TOPICS,
    # Listeners
    account_hooks.workspace_narrowed.calls(sharing.remove_outsiders),
    account_hooks.became_internal.calls(sharing.end_shares),
    account_hooks.guest_shares_with.calls(visibility.on_shared_pages),
    # Fields in the results of others
    Extends(Event, feed.PageFields),
    Extends(Item, inbox_source.PageFields),
    Extends(Hit, search_kind.OnPage),
    # What guests see
    *visibility.SHOWINGS,
    search_kind.FILES.showing,
    # Privacy
    *privacy.RULES,
    privacy_hooks.made_by.calls(erasing.has_written_on),
    file_erased.calls(erasing.forget_file_name),
    # Places, for the sources of runs
    *places.PLACES,
    # The demo
    demo.write_the_handbook,
)
