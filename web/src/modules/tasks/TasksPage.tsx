import "./tasks.css";
import { Columns3, ListChecks, Plus, Rows3, SquareCheckBig } from "lucide";
import { useEffect, useMemo } from "preact/hooks";
import { t } from "@/kit/lib/i18n";
import { navigate, query, route, setQuery } from "@/kit/state/router";
import { account } from "@/kit/state/session";
import { Button, IconButton } from "@/kit/ui/Button";
import { hasDialog, openDialog } from "@/kit/ui/overlays/Dialog";
import { Empty, Failed, PageHead, Spinner } from "@/kit/ui/Page";
import { taskHref } from "./address";
import { Board } from "./board/Board";
import type { Columns } from "./board/columns";
import { Filters, filterInAddress, statusesInAddress } from "./board/Filters";
import { List } from "./board/List";
import { SelectionBar } from "./board/SelectionBar";
import { Selection } from "./board/selection";
import { fetchColumnsAhead, useColumns } from "./board/useColumns";
import { fieldsFrom, NewTask, taskWorkspaces } from "./NewTask";
import { STATUSES } from "./names";
import { Panel } from "./panel/Panel";
import { BelowEmptyBoard } from "./slots";

export function TasksPage() {
  const [section, key] = route.value;
  const isMine = section === "my-tasks";
  const view = query.value.get("view") ?? (isMine ? "list" : "board");
  const columns = useColumns(filterInAddress(isMine), statusesInAddress());
  const selection = useMemo(() => new Selection(columns), [columns]);
  const isSelecting = selection.isOn.value;
  const canAdd = taskWorkspaces().length > 0;
  const add = () => openDialog(<NewTask preset={fieldsFrom(columns.filter)} shows={({ id }) => !!columns.find(id)} />);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping = (event.target as Element).closest("input:not(.task-tick), textarea, select, .popover");
      if (isTyping || hasDialog() || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Escape") key ? navigate(taskHref()) : selection.end();
      if (event.key === "c" && canAdd) {
        event.preventDefault();
        add();
      }
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  const actions = (
    <>
      {!account.value.guest && (
        <IconButton
          icon={SquareCheckBig}
          label={t("Select several", "Mehrere auswählen")}
          aria-pressed={isSelecting}
          onClick={() => (isSelecting ? selection.end() : selection.begin())}
        />
      )}
      <IconButton
        class="view"
        icon={Columns3}
        label="Board"
        aria-pressed={view !== "list"}
        onClick={() => setQuery("view", "board")}
      />
      <IconButton
        class="view"
        icon={Rows3}
        label={t("List", "Liste")}
        aria-pressed={view === "list"}
        onClick={() => setQuery("view", "list")}
      />
      {canAdd && (
        <Button look="primary" icon={Plus} aria-keyshortcuts="c" onClick={add}>
          <span class="new-task-label">{t("New task", "Neue Aufgabe")}</span>
        </Button>
      )}
    </>
  );
  return (
    <>
      <div class={key ? "pane tasks beside-panel" : "pane tasks"}>
        <PageHead title={isMine ? t("My tasks", "Meine Aufgaben") : t("Tasks", "Aufgaben")} actions={actions} />
        <Filters isMine={isMine} />
        <Content {...{ columns, selection }} asList={view === "list"} />
        {isBlank(columns) && <BelowEmptyBoard />}
        {isSelecting && <SelectionBar selection={selection} />}
      </div>
      {key && <Panel key={key} reference={key} />}
    </>
  );
}

/** What the sidebar's link leads to. */
export function fetchAhead(isMine: boolean): void {
  fetchColumnsAhead(filterInAddress(isMine, new URLSearchParams()), STATUSES);
}

function isBlank(columns: Columns): boolean {
  const { workspace_id, ...others } = columns.filter;
  const isWhole = !Object.values(others).some(Boolean) && !query.value.get("status");
  return isWhole && columns.loaded && columns.statuses.every((status) => !columns.of(status).length);
}

function Content({ columns, selection, asList }: { columns: Columns; selection: Selection; asList: boolean }) {
  if (columns.error.value) return <Failed error={columns.error.value} retry={() => columns.load()} />;
  if (!columns.loaded) return <Spinner />;
  if (!asList) return <Board {...{ columns, selection }} />;
  if (columns.statuses.some((status) => columns.of(status).length)) return <List {...{ columns, selection }} />;
  return (
    <Empty icon={ListChecks} title={t("No tasks here", "Hier gibt es keine Aufgaben")}>
      <p>
        {t(
          "Tasks that fit these filters appear as they come.",
          "Aufgaben, die zu den Filtern passen, erscheinen hier.",
        )}
      </p>
    </Empty>
  );
}
