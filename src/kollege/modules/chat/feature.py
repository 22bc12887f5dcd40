from kollege.core.calls.schemas import Extends
from kollege.core.contributions import Feature
from kollege.core.privacy import hooks as privacy_hooks
from kollege.identity.accounts import hooks as account_hooks
from kollege.identity.accounts.tools.directory import Affected
from kollege.modules.chat import (
    approval_labels,
    audit_places,
    demo,
    feed,
    guest_view,
    inbox_source,
    membership_rules,
    places,
    privacy,
    search_kind,
    visibility,
)
from kollege.modules.chat import messages as chat_messages
from kollege.modules.chat.reading import topics
from kollege.modules.chat.tools import (
    catch_up,
    channels,
    direct,
    history,
    members,
    messages,
    read_state,
    screens,
    sending,
)
from kollege.services.inbox.items import Item
from kollege.services.live.feeds import Event

FEATURE = Feature(
    # Operations
    catch_up.chat_catch_up,
    channels.chat_list_channels,
    channels.chat_create_channel,
    channels.chat_update_channel,
    channels.chat_star,
    direct.chat_start_dm,
    direct.chat_start_group,
    history.chat_get_messages,
    members.chat_update_members,
    members.chat_list_members,
    messages.chat_edit_message,
    messages.chat_delete_message,
    messages.chat_react,
    messages.chat_pin,
    read_state.chat_mark_read,
    read_state.chat_mark_unread,
    screens.chat_list_joined,
    screens.chat_get_channel,
    screens.chat_get_message,
    screens.chat_mark_seen,
    screens.chat_typing,
    sending.chat_send_message,
    # The inbox
    inbox_source.MESSAGES,
    # Search
    search_kind.MESSAGES,
    # Files
    chat_messages.FILES,
    # Live events
    feed.chat_events,
    *topics.TOPICS,
    # Listeners
    account_hooks.account_created.calls(membership_rules.open_general),
    account_hooks.became_internal.calls(membership_rules.welcome),
    account_hooks.became_guest.calls(membership_rules.keep_only_what_they_were_added_to),
    account_hooks.affected_by_removal.calls(membership_rules.count_lost),
    account_hooks.workspace_narrowed.calls(membership_rules.remove_outsiders),
    account_hooks.guest_shares_with.calls(visibility.in_shared_channels),
    # Fields in the results of others
    Extends(Event, feed.ChatFields),
    Extends(Item, inbox_source.MessageFields),
    Extends(Affected, membership_rules.ChannelsLost),
    # What guests see
    *guest_view.SHOWINGS,
    chat_messages.FILES.showing,
    # Labels in approvals
    approval_labels.message_label,
    # Privacy
    *privacy.RULES,
    audit_places.CHANNELS,
    privacy_hooks.mentions_of.calls(privacy.messages_that_mentioned),
    # Places, for the sources of runs
    *places.PLACES,
    # The demo
    demo.open_channels,
    demo.share_files,
    demo.talk_in_general,
    demo.leave_mentions_waiting,
)
