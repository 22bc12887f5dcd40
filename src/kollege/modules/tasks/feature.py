from kollege.core.calls.schemas import Extends
from kollege.core.contributions import Feature
from kollege.core.modules import ModuleTitle
from kollege.core.privacy import hooks as privacy_hooks
from kollege.identity.accounts import hooks as account_hooks
from kollege.identity.accounts.tools.directory import Affected
from kollege.modules.chat import hooks as chat_hooks
from kollege.modules.chat.messages import Message
from kollege.modules.tasks import (
    approval_labels,
    demo,
    erasing,
    feed,
    guest_view,
    inbox_sources,
    places,
    privacy,
    search_kinds,
    visibility,
)
from kollege.modules.tasks import comments as tasks_comments
from kollege.modules.tasks.editing import keys
from kollege.modules.tasks.from_chat import links
from kollege.modules.tasks.reading import topics
from kollege.modules.tasks.tools import bulk, claiming, comments, details, lists, screens, tasks
from kollege.modules.tasks.upkeep import due_dates, leases, membership_rules
from kollege.services.files.hooks import file_erased
from kollege.services.inbox.items import Item
from kollege.services.live.feeds import Event
from kollege.services.search.kinds import Hit

FEATURE = Feature(
    ModuleTitle("tasks", "Tasks", de="Aufgaben"),
    # Operations
    bulk.task_update_many,
    claiming.task_claim,
    comments.task_comment,
    comments.task_edit_comment,
    comments.task_delete_comment,
    details.task_get,
    lists.task_list,
    lists.task_list_cards,
    screens.task_follow,
    screens.task_remove_file,
    screens.task_list_labels,
    tasks.task_create,
    tasks.task_update,
    # The inbox
    inbox_sources.CHANGES,
    inbox_sources.COMMENTS,
    # Search
    search_kinds.TASKS,
    search_kinds.COMMENTS,
    # Files
    details.FILES,
    tasks_comments.FILES,
    # Live events
    feed.task_events,
    *topics.TOPICS,
    # Due work
    due_dates.remind_of_task,
    leases.end_lease,
    leases.restart_lease,
    # Listeners
    account_hooks.workspace_key_dropped.calls(keys.keep_prefix),
    account_hooks.workspace_key_kept_by.calls(keys.workspace_keeping),
    chat_hooks.describing_links.calls(links.add_linked_tasks),
    chat_hooks.is_fixed_note.calls(links.is_note),
    account_hooks.affected_by_removal.calls(membership_rules.count_open_tasks),
    account_hooks.handing_work_over.calls(membership_rules.reassign),
    account_hooks.rights_changed.calls(membership_rules.release_from_those_who_left),
    account_hooks.workspace_narrowed.calls(membership_rules.remove_outsiders),
    account_hooks.became_internal.calls(membership_rules.end_shares),
    account_hooks.guest_shares_with.calls(visibility.on_shared_tasks),
    # Fields in the results of others
    Extends(Event, feed.TaskFields),
    Extends(Message, links.MadeInto),
    Extends(Item, inbox_sources.TaskFields),
    Extends(Hit, search_kinds.OnTask),
    Extends(Affected, membership_rules.OpenTasks),
    # What guests see
    *guest_view.SHOWINGS,
    details.FILES.showing,
    tasks_comments.FILES.showing,
    # Labels in approvals
    approval_labels.comment_label,
    # Privacy
    *privacy.RULES,
    privacy_hooks.mentions_of.calls(erasing.comments_that_mentioned),
    privacy_hooks.made_by.calls(erasing.is_their_task),
    file_erased.calls(erasing.forget_file_name),
    # Places, for the sources of runs
    *places.PLACES,
    # The demo
    demo.fill_the_boards,
)
