import type { InboxItem } from "../api/types";
import { t } from "../lib/i18n";

export type Approval = NonNullable<InboxItem["approval"]>;

/** What a call would do, to follow "wants to". Any other tool goes by its name. */
export function deedOf(tool: string): string {
  const deeds: Record<string, string> = {
    chat_send_message: t("send a message", "eine Nachricht senden"),
    chat_edit_message: t("edit a message", "eine Nachricht ändern"),
    chat_delete_message: t("delete a message", "eine Nachricht löschen"),
    chat_react: t("react to a message", "auf eine Nachricht reagieren"),
    chat_start_dm: t("start a DM", "eine Direktnachricht beginnen"),
    chat_start_group: t("start a group", "eine Gruppe beginnen"),
    chat_create_channel: t("create a channel", "einen Kanal anlegen"),
    chat_update_channel: t("change a channel", "einen Kanal ändern"),
    chat_update_members: t("change a channel's members", "die Mitglieder eines Kanals ändern"),
    user_update: t("change its profile", "sein Profil ändern"),
    task_create: t("create a task", "eine Aufgabe anlegen"),
    task_update: t("change a task", "eine Aufgabe ändern"),
    task_claim: t("take on a task", "eine Aufgabe übernehmen"),
    task_comment: t("comment on a task", "eine Aufgabe kommentieren"),
    standup_submit: t("answer a standup", "ein Standup beantworten"),
    account_invite: t("invite a person", "eine Person einladen"),
    account_update: t("change the account", "das Konto ändern"),
    account_update_member: t("change a member", "ein Mitglied ändern"),
    account_add_agent: t("add an agent", "einen Agenten hinzufügen"),
    workspace_create: t("create a workspace", "einen Arbeitsbereich anlegen"),
    workspace_update: t("change a workspace", "einen Arbeitsbereich ändern"),
    workspace_update_members: t("change a workspace's members", "die Mitglieder eines Arbeitsbereichs ändern"),
  };
  return deeds[tool] ?? t(`call ${tool}`, `${tool} aufrufen`);
}

export function headlineOf({ tool, status }: Approval): string {
  const deed = deedOf(tool);
  return status === "pending"
    ? t(`wants to ${deed}`, `möchte ${deed}`)
    : t(`could not ${deed}`, `konnte nicht ${deed}`);
}

export function parameterName(name: string): string {
  const [channel, workspace] = [t("Channel", "Kanal"), t("Workspace", "Arbeitsbereich")];
  const names: Record<string, string> = {
    channel_id: channel,
    channel_ids: channel,
    workspace_id: workspace,
    workspace_ids: workspace,
    thread_id: t("In reply to", "Antwort auf"),
    message_id: t("Message", "Nachricht"),
    task_id: t("Task", "Aufgabe"),
    user_id: t("Member", "Mitglied"),
    user_ids: t("Members", "Mitglieder"),
    file_ids: t("Files", "Dateien"),
    body: "Text",
    name: "Name",
    emoji: "Emoji",
    status: "Status",
    email: t("E-mail", "E-Mail"),
    title: t("Title", "Titel"),
    description: t("Description", "Beschreibung"),
    comment: t("Comment", "Kommentar"),
    add: t("Add", "Hinzufügen"),
    remove: t("Remove", "Entfernen"),
    roles: t("Roles", "Rollen"),
    guest: t("As a guest", "Als Gast"),
    private: t("Private", "Privat"),
    assignee: t("Assignee", "Zuständig"),
    priority: t("Priority", "Priorität"),
    due_on: t("Due", "Fällig"),
    labels: "Labels",
    parent_id: t("Part of", "Teil von"),
    blocked_by: t("Blocked by", "Blockiert durch"),
    from_message: t("Made from", "Entstanden aus"),
    shared_with: t("Shared with", "Geteilt mit"),
    to_guests: t("To guests", "An Gäste"),
  };
  return names[name] ?? name;
}
