import type { Operations } from "../api/operations";
import { t } from "../lib/i18n";
import { moduleNames, roleNames } from "../settings/names";
import { WEEKDAYS, weekdayName } from "../standups/names";
import { PRIORITIES, priorityName, STATUSES, statusName } from "../tasks/words";
import { ABSENCE_TYPES, formatDate, hours, term } from "../time/format";
import { adjustmentNames } from "../time/vacationWords";
import type { Approval, Held } from "./wording";

type Parameter = { [Tool in Held]: keyof Operations[Tool]["input"] }[Held];
type Shown = Exclude<Parameter, "account_id" | "ack" | "idempotency_key">;

/** Arguments that change nothing for anyone else, and what the server adds for rendering. */
const UNSHOWN = /^(account_id|ack|(\w+_)?html)$/;
const FREE_TEXT = /^(body|comment|description|title|name|note|status|reason|answers|questions|labels)$/;
/** A time with an offset stays as it was given. */
const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)(?::00)?)?$/;
/** One word can name a channel, a workspace and a user at once. */
const ID_PREFIXES: Record<string, string> = { channel: "chan_", workspace: "ws_", user: "user_" };

export function shownArguments(approval: Approval): [string, unknown][] {
  return Object.entries(approval.arguments ?? {}).filter(([name]) => !UNSHOWN.test(name));
}

export function parameterName(name: string): string {
  const [channel, workspace] = [t("Channel", "Kanal"), t("Workspace", "Arbeitsbereich")];
  const names: Record<Shown, string> = {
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
    task_ids: t("Tasks", "Aufgaben"),
    before: t("Goes above", "Kommt vor"),
    after: t("Goes below", "Kommt hinter"),
    labels: "Labels",
    lists: t("These labels, blockers and guests", "Diese Labels, Blocker und Gäste"),
    parent_id: t("Part of", "Teil von"),
    blocked_by: t("Blocked by", "Blockiert durch"),
    from_message: t("Made from", "Entstanden aus"),
    shared_with: t("Shared with", "Geteilt mit"),
    show_comments_to: t("Shows earlier comments to", "Zeigt frühere Kommentare"),
    to_guests: t("To guests", "An Gäste"),
    comment_id: t("Comment", "Kommentar"),
    file_id: t("File", "Datei"),
    picture_file_id: t("Picture", "Bild"),
    follow: t("Follow", "Folgen"),
    following: t("Follow", "Folgen"),
    lease_minutes: t("Minutes to keep it", "Reserviert für Minuten"),
    version: "Version",
    archived: t("Archived", "Archiviert"),
    notify: t("Notify of", "Benachrichtigen bei"),
    handle: "Handle",
    language: t("Language", "Sprache"),
    time_zone: t("Time zone", "Zeitzone"),
    owner: t("Owner", "Gehört"),
    active: t("Active", "Aktiv"),
    reassign_to: t("Tasks go to", "Aufgaben gehen an"),
    invitation_id: t("Invitation", "Einladung"),
    expires_in_days: t("Days it is valid", "Gültig für Tage"),
    modules: t("Modules", "Module"),
    add_modules: t("Switch on", "Einschalten"),
    remove_modules: t("Switch off", "Ausschalten"),
    add_roles: t("Grant", "Neue Rollen"),
    remove_roles: t("Take away", "Entzogene Rollen"),
    agent_wakes_per_conversation: t("Wakes per conversation", "Weckrufe je Gespräch"),
    agent_wakes_per_hour: t("Wakes per hour", "Weckrufe je Stunde"),
    guests_can_wake: t("Guests can wake it", "Gäste können ihn wecken"),
    guests_can_file_tasks: t("Guests can file tasks", "Gäste können Aufgaben anlegen"),
    key: t("Key", "Kürzel"),
    restricted: t("Restricted", "Beschränkt"),
    standup_id: "Standup",
    questions: t("Questions", "Fragen"),
    answers: t("Answers", "Antworten"),
    blocker_question: t("Blocker question", "Frage nach Hindernissen"),
    seen_questions: t("Questions so far", "Bisherige Fragen"),
    blocked: t("Blocked", "Blockiert"),
    add_user_ids: t("Add", "Hinzufügen"),
    remove_user_ids: t("Remove", "Entfernen"),
    weekdays: t("Days", "Tage"),
    add_weekdays: t("Add days", "Weitere Tage"),
    remove_weekdays: t("Remove days", "Gestrichene Tage"),
    ask_at: t("Asks at", "Fragt um"),
    digest_at: t("Digest at", "Zusammenfassung um"),
    paused: t("Paused", "Pausiert"),
    date: t("Date", "Datum"),
    action: t("Stamp", "Stempel"),
    request_id: t("Request", "Antrag"),
    approve: t("Grant it", "Genehmigen"),
    entry_id: t("Entry", "Eintrag"),
    clock_in: t("Start", "Beginn"),
    clock_out: t("End", "Ende"),
    breaks: t("Breaks", "Pausen"),
    split_at: t("Split at", "Teilen um"),
    delete: t("Delete", "Löschen"),
    note: t("Note", "Notiz"),
    reason: t("Reason", "Grund"),
    type: t("Kind", "Art"),
    start_date: t("From", "Von"),
    end_date: t("To", "Bis"),
    half_day: t("Half a day", "Halber Tag"),
    half_days: t("Half days", "Halbe Tage"),
    days_off: t("Company days off", "Betriebsfreie Tage"),
    valid_from: t("Valid from", "Gültig ab"),
    replaces: t("In place of the one from", "Statt des Modells ab"),
    clear: t("Remove", "Entfernen"),
    minutes: t("Target", "Soll"),
    region: t("Holidays of", "Feiertage von"),
    vacation_days: t("Vacation days", "Urlaubstage"),
    opening_balance_minutes: t("Opening balance", "Startsaldo"),
    default_schedule: t("Default schedule", "Standardmodell"),
    vacation_by_twelfths: t("Vacation by twelfths", "Urlaub zwölfteln"),
    employed_from: t("First day", "Eintritt"),
    employed_until: t("Last day", "Austritt"),
    personnel_number: t("Personnel number", "Personalnummer"),
    student: t("Working student", "Werkstudium"),
    student_from: t("Student from", "Werkstudium ab"),
    student_until: t("Student until", "Werkstudium bis"),
    year: t("Year", "Jahr"),
    days: t("Days", "Tage"),
    kind: t("Kind", "Art"),
    month: t("Month", "Monat"),
    locked: t("Locked", "Gesperrt"),
  };
  return names[name as Shown] ?? name;
}

export function valueText(approval: Approval, name: string, value: unknown): string {
  const list = name.match(/^(?:add|remove|seen)_(\w+)/)?.[1];
  if (list) return valueText(approval, list, value);
  if (typeof value === "boolean") return value ? t("yes", "ja") : t("no", "nein");
  if (typeof value === "number") return name.endsWith("balance_minutes") ? hours(value) : String(value);
  if (!value || !Object.keys(value).length) return t("(empty)", "(leer)");
  if (Array.isArray(value)) return value.map((part) => valueText(approval, name, part)).join(separatorOf(name));
  if (typeof value !== "string") return fieldsText(approval, name, value as Record<string, unknown>);
  if (name === "clear") return parameterName(value);
  const choice = choicesOf(approval.tool, name).get(value);
  if (choice || FREE_TEXT.test(name)) return choice ?? value;
  const prefix = ID_PREFIXES[name.split("_")[0] ?? ""] ?? "";
  const meant = approval.names?.filter(({ reference, id }) => reference === value && id.startsWith(prefix)) ?? [];
  const [, date, time] = DATE_AND_TIME.exec(value) ?? [];
  const plain = date && Date.parse(date) ? [formatDate(date), time].filter(Boolean).join(", ") : value;
  return meant.flatMap(({ label }) => label || []).join("\n") || plain;
}

function separatorOf(name: string): string {
  return /^(weekdays|roles|modules)$/.test(name) ? ", " : "\n";
}

function fieldsText(approval: Approval, name: string, fields: Record<string, unknown>): string {
  const text = (field: string) => valueText(approval, field, fields[field]);
  if (name === "breaks") return `${text("start")} – ${text("end")}`;
  if (name === "minutes") {
    return WEEKDAYS.map((day) => `${weekdayName(day)} ${hours(Number(fields[day] ?? 0))}`).join(", ");
  }
  return Object.keys(fields)
    .map((field) => `${parameterName(field)}: ${text(field)}`)
    .join("\n");
}

/** The words for a parameter's fixed values. */
function choicesOf(tool: string, name: string): Map<string, string> {
  const worded = <Value extends string>(values: readonly Value[], word: (value: Value) => string) =>
    Object.fromEntries(values.map((value) => [value, word(value)]));
  const choices: Record<string, Record<string, string>> = {
    status: tool.startsWith("task_") ? worded(STATUSES, statusName) : {},
    priority: worded(PRIORITIES, priorityName),
    lists: {
      replace: t("replace the others", "ersetzen die bisherigen"),
      add: t("are added", "kommen hinzu"),
      remove: t("are removed", "werden entfernt"),
    },
    weekdays: worded(WEEKDAYS, weekdayName),
    type: worded(ABSENCE_TYPES, term),
    kind: tool === "time_adjust_vacation" ? adjustmentNames() : {},
    roles: roleNames(),
    modules: moduleNames(),
    action: {
      in: t("Clock in", "Einstempeln"),
      out: t("Clock out", "Ausstempeln"),
      break_start: t("Start a break", "Pause beginnen"),
      break_end: t("End the break", "Pause beenden"),
      switch: t("Switch", "Wechseln"),
    },
  };
  return new Map(Object.entries(choices[name] ?? {}));
}
