import { CircleUserRound, SquareKanban } from "lucide";
import { fill } from "@/kit/features/slots";
import type { Feature } from "@/kit/features/types";
import { draftStoreOf } from "@/kit/forms/draftStore";
import { takeEarlierDrafts } from "@/kit/forms/earlierDrafts";
import { t } from "@/kit/lib/i18n";
import { href } from "@/kit/state/router";
import { isInternal } from "@/kit/state/session";
import { lazy } from "@/kit/ui/Page";
import { BelowMessage, MessageMenuItems } from "@/modules/chat/slots";
import { isTaskKey } from "./address";
import { MakeTaskItem, TasksOfMessage } from "./inChat";
import { words } from "./words";

declare module "@/kit/api/load" {
  interface Topics {
    task: true;
  }
}

declare module "@/kit/api/client" {
  interface Repeatable {
    task_update: true;
    task_claim: true;
  }
}

const TasksPage = lazy(async () => (await import("./TasksPage")).TasksPage);
const fetchAhead = async (isMine: boolean) => (await import("./TasksPage")).fetchAhead(isMine);

export const tasks = {
  module: { id: "tasks", name: () => t("Tasks", "Aufgaben") },
  pages: [
    {
      path: "my-tasks",
      Page: TasksPage,
      available: isInternal,
      label: () => t("My tasks", "Meine Aufgaben"),
      icon: CircleUserRound,
      position: 30,
      fetchAhead: () => fetchAhead(true),
    },
    {
      path: "tasks",
      Page: TasksPage,
      label: () => t("Tasks", "Aufgaben"),
      icon: SquareKanban,
      position: 40,
      fetchAhead: () => fetchAhead(false),
    },
  ],
  slots: [fill(BelowMessage, TasksOfMessage), fill(MessageMenuItems, MakeTaskItem)],
  words,
  inbox: {
    owns: (item) => !!item.task,
    isChangedBy: ({ task }, { card, task_id }) => task?.id === (card?.id ?? task_id),
    doneWhenOpened: true,
  },
  search: {
    // A task's own snippet begins with its title, unless that is cut off.
    placeOf: ({ task, kind, snippet }) =>
      task && (kind === "task" && !snippet.startsWith("…") ? `in ${task.key}` : `in ${task.key} · ${task.title}`),
    isChangedBy: (hit, { card }) => !!card && (card.id === hit.id || card.id === hit.task?.id),
  },
  links: [
    {
      pattern: /(?<![\p{L}\p{N}/#@-])[A-Z][A-Z\d]{1,9}-\d+(?![\p{L}\p{N}]|-\d)/gu,
      clue: /[A-Z\d]-\d/,
      target: (word) => (isTaskKey(word) ? href("tasks", word) : undefined),
    },
  ],
  jump: (word) => {
    const key = word.toUpperCase();
    return isTaskKey(key) ? { label: key, icon: SquareKanban, href: href("tasks", key) } : undefined;
  },
  beforeLoad: carryOverDrafts,
} satisfies Feature;

function carryOverDrafts(): void {
  for (const [id, body] of takeEarlierDrafts<string>("draft task_")) {
    draftStoreOf("task comment", `task_${id}`).put({ edits: { body: { from: "", to: body } } });
  }
}
