import { AlarmClock, CirclePlay, type IconNode, Tag, UserRound, X } from "lucide";
import { t } from "@/kit/lib/i18n";
import { query, setQuery } from "@/kit/state/router";
import { account, me } from "@/kit/state/session";
import { workspaces } from "@/kit/state/workspaces";
import { Button } from "@/kit/ui/Button";
import { openDialog } from "@/kit/ui/overlays/Dialog";
import { Menu, MenuItem, openPopover } from "@/kit/ui/overlays/Menu";
import { pickMember } from "@/kit/ui/people/pickMember";
import { PRIORITIES, priorityName, STATUSES, statusName } from "../names";
import { LabelPicker } from "../pickers";
import type { Filter, Status } from "../types";

/** No handle looks like this. */
const NOBODY = "-";

function given(name: string, search = query.value): string | undefined {
  return search.get(name) || undefined;
}

export function filterInAddress(isMine: boolean, search = query.value): Filter {
  const assignee = isMine ? me.value.handle : given("assignee", search);
  return {
    workspace_id: given("workspace", search),
    assignee: assignee === NOBODY ? undefined : assignee,
    unassigned: assignee === NOBODY,
    label: given("label", search),
    priority: PRIORITIES.find((priority) => priority === given("priority", search)),
    overdue: !!given("overdue", search),
    ready: !!given("ready", search),
  };
}

export function statusesInAddress(): Status[] {
  const only = STATUSES.filter((status) => status === given("status"));
  return only.length ? only : STATUSES;
}

export function Filters({ isMine }: { isMine: boolean }) {
  const isTeam = !account.value.guest;
  const [assignee, label] = [given("assignee"), given("label")];
  return (
    <div class="task-filters">
      <Choice
        name="workspace"
        label={t("Workspace", "Arbeitsbereich")}
        any={t("All workspaces", "Alle Arbeitsbereiche")}
        options={workspaces.value.map(({ id, name }) => [id, name])}
      />
      <Choice name="status" label="Status" any="Status" options={STATUSES.map((one) => [one, statusName(one)])} />
      <Choice
        name="priority"
        label={t("Priority", "Priorität")}
        any={t("Priority", "Priorität")}
        options={PRIORITIES.map((one) => [one, priorityName(one)])}
      />
      {isTeam && !isMine && (
        <Toggle name="assignee" icon={UserRound} choose={(event) => openPopover(event, <AssigneeMenu />)}>
          {assignee === NOBODY
            ? t("Unassigned", "Niemand zuständig")
            : assignee
              ? `@${assignee}`
              : t("Assignee", "Zuständig")}
        </Toggle>
      )}
      {isTeam && (
        <Toggle
          name="label"
          icon={Tag}
          choose={() => openDialog(<LabelPicker knownFirst onPick={(name) => setQuery("label", name)} />)}
        >
          {label ?? "Label"}
        </Toggle>
      )}
      <Toggle name="overdue" icon={AlarmClock}>
        {t("Overdue", "Überfällig")}
      </Toggle>
      {isTeam && (
        <Toggle name="ready" icon={CirclePlay}>
          {t("Ready", "Bereit")}
        </Toggle>
      )}
    </div>
  );
}

function Choice({
  name,
  label,
  any,
  options,
}: {
  name: string;
  label: string;
  any: string;
  options: [string, string][];
}) {
  return (
    <select
      class={given(name) ? "button on" : "button"}
      aria-label={label}
      value={given(name) ?? ""}
      onChange={(event) => setQuery(name, event.currentTarget.value)}
    >
      <option value="">{any}</option>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

interface ToggleProps {
  name: string;
  icon: IconNode;
  choose?: (event: MouseEvent) => void;
  children: string;
}

function Toggle({ name, icon, choose = () => setQuery(name, "1"), children }: ToggleProps) {
  const isOn = !!given(name);
  return (
    <Button
      class={isOn ? "on" : ""}
      icon={isOn ? X : icon}
      aria-pressed={isOn}
      onClick={isOn ? () => setQuery(name, "") : choose}
    >
      {children}
    </Button>
  );
}

function AssigneeMenu() {
  const pick = () =>
    pickMember(t("Assignee", "Zuständig"), { guest: false }, ({ handle }) => setQuery("assignee", handle));
  return (
    <Menu>
      <MenuItem onClick={() => setQuery("assignee", me.value.handle)}>{t("Me", "Ich")}</MenuItem>
      <MenuItem onClick={() => setQuery("assignee", NOBODY)}>{t("Nobody", "Niemand")}</MenuItem>
      <MenuItem onClick={pick}>{t("Someone else …", "Jemand anderes …")}</MenuItem>
    </Menu>
  );
}
