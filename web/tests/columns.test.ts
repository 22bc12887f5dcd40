import { deepEqual, equal } from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { Columns } from "@/modules/tasks/board/columns";
import { moveCard, placeIn } from "@/modules/tasks/board/placing";
import { Selection } from "@/modules/tasks/board/selection";
import { changeList, createTask } from "@/modules/tasks/saving";
import type { Card, Filter } from "@/modules/tasks/types";
import { calls, pass, signIn, take, tell } from "./support/server";

const BETWEEN_REFRESHES = 400;
const DELIVERY = { notified: [], unresolved_mentions: [] };

function card(id: string, order: string, more: Partial<Card> = {}): Card {
  return { id, order, status: "todo", workspace_id: "ws_1", version: 1, ...more } as Card;
}

const [a, b, c] = [card("a", "1"), card("b", "2"), card("c", "3")];
let stop = () => {};

function answer(cards: Card[], next_cursor: string | null = null): Promise<void> {
  return take("task_list_cards").answer({ cards, next_cursor, count: cards.length });
}

async function column(cards: Card[], filter: Filter = {}) {
  const columns = new Columns(filter, ["todo"]);
  stop = columns.follow();
  void columns.load();
  await answer(cards);
  return { columns, shown: () => columns.of("todo").reduce((ids, { id }) => ids + id, "") };
}

beforeEach(signIn);
afterEach(async () => {
  stop();
  while (calls().length) await answer([]);
  await pass(BETWEEN_REFRESHES);
});

test("an event moves its card at once, and an older reply does not move it back", async () => {
  const { shown } = await column([a, b, c]);
  await tell({ kind: "task.changed", card: card("c", "0") });
  equal(shown(), "cab");
  await tell({ kind: "task.changed", card: card("a", "4") }, { kind: "task.gone", task_id: "b" });
  await answer([card("c", "0"), a, b]);
  equal(shown(), "ca");
});

test("a slow reply does not replace that of a later fetch", async () => {
  const { columns, shown } = await column([a]);
  void columns.load();
  const slow = take("task_list_cards");
  void columns.load();
  await answer([a, b]);
  await slow.answer({ cards: [a], next_cursor: null });
  equal(shown(), "ab");
});

test("under a filter only the server brings a card in, and another workspace's leaves at once", async () => {
  const { shown } = await column([a], { workspace_id: "ws_1", label: "ui" });
  await tell({ kind: "task.changed", card: b });
  equal(shown(), "a");
  await answer([a, b]);
  await tell({ kind: "task.changed", card: { ...a, workspace_id: "ws_2", version: 2 } });
  equal(shown(), "b");
});

test("a placed card stays there from the drop until the column has been read again", async () => {
  const { columns, shown } = await column([a, b, c]);
  void moveCard(c, "todo", placeIn(columns.of("todo"), c, 1));
  equal(shown(), "acb");
  await pass(0);
  const move = take("task_update");
  deepEqual(move.input, { account_id: "acct_1", task_id: "c", before: "b" });
  await move.answer({ task: c, ...DELIVERY });
  equal(shown(), "acb");
  await answer([a, card("c", "18"), b]);
  equal(shown(), "acb");
});

test("a refused move is taken back", async () => {
  const { columns, shown } = await column([a, b, c]);
  const refused = moveCard(a, "todo", placeIn(columns.of("todo"), a, 2)).catch(({ code }) => code);
  equal(shown(), "bca");
  await pass(0);
  await take("task_update").refuse("conflict");
  deepEqual([await refused, shown()], ["conflict", "abc"]);
});

test("a card goes beside the one that it has passed", () => {
  const beside = (moved: Card, above: number, cards = [a, b, c]) => {
    const place = placeIn(cards, moved, above);
    return place && `${place.side} ${place.neighbour.id}`;
  };
  deepEqual([beside(b, 0), beside(b, 1), beside(b, 2), beside(a, 1)], ["before a", undefined, "after c", "after b"]);
  const other = card("d", "9");
  deepEqual([beside(other, 1), beside(other, 3), beside(other, 0, [])], ["before b", "after c", undefined]);
});

test("a label that is on its way is shown beside a colleague's", async () => {
  const { columns } = await column([a]);
  const lost = changeList(a, "labels", "add", "ui").catch(() => {});
  await tell({ kind: "task.changed", card: { ...a, version: 2, labels: ["bug"] } });
  deepEqual(columns.find("a")?.labels, ["bug", "ui"]);
  await take("task_update").lose();
  await lost;
  deepEqual(columns.find("a")?.labels, ["bug"]);
});

test("a new task stays in sight past the loaded cards, unless the filter hides it", async () => {
  const { shown } = await column([a], { ready: true });
  for (const [made, fitting] of [
    [b, []],
    [c, [c]],
  ] as [Card, Card[]][]) {
    void createTask({ workspace_id: "ws_1", title: "New", idempotency_key: "key" });
    await take("task_create").answer({ task: { ...made, updated_at: "2031-05-04T12:00:00Z" }, ...DELIVERY });
    await answer(fitting);
  }
  const [first, ...rest] = Array.from({ length: 40 }, (_, place) => card(place ? `-${place}` : "a", "1"));
  await answer([first as Card, ...rest], "more");
  equal(shown().replace(/[-\d]/g, ""), "ac");
});

test("a selection takes ranges, and loses the cards that are no longer shown", async () => {
  const { columns } = await column([a, b, c]);
  const selection = new Selection(columns);
  selection.toggle(c);
  selection.toggle(a, true);
  equal(selection.hasAll("todo"), true);
  await tell({ kind: "task.changed", card: { ...b, status: "done", version: 2 } });
  deepEqual(selection.cards, [a, c]);
});

test("a reload that finds the server away keeps the cards, and is made up for", async () => {
  const { columns, shown } = await column([a, b]);
  await tell({ kind: "workspace.changed" });
  await take("task_list_cards").lose();
  deepEqual([columns.error.value, shown()], [undefined, "ab"]);
  await answer([a]);
  equal(shown(), "a");
});

test("columns stay current until the last who follows them stops", async () => {
  const { columns, shown } = await column([a, b]);
  const stopAhead = stop;
  stop = columns.follow();
  stopAhead();
  await tell({ kind: "task.changed", card: card("b", "0") });
  equal(shown(), "ba");
  stop();
  stop = () => {};
  await tell({ kind: "task.gone", task_id: "a" });
  equal(shown(), "ba");
});
