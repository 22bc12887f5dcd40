import { signal } from "@preact/signals";
import { t } from "../lib/i18n";
import { attempt } from "../ui/Toasts";
import { changeTask } from "./saving";
import type { Card, Status } from "./types";
import { statusName } from "./words";

const SLACK = 6;
const LONG_PRESS = 250;
const EDGE = 56;

/** The card in hand, and the column that would take it. */
export const held = signal<{ card: Card; over: Status } | null>(null);
/** Where a pointer carries it. */
export const carried = signal<{ x: number; y: number; width: number } | null>(null);
/** For screen readers. */
export const told = signal("");
/** The card that was put down last, which keeps the focus and comes into view. */
export const landed = signal<string | null>(null);

function hold(card: Card, over: Status): void {
  if (held.value?.over !== over) held.value = { card, over };
}

export function letGo(): void {
  held.value = carried.value = null;
}

function drop(): void {
  const { card, over } = held.value ?? {};
  letGo();
  if (!card || !over || over === card.status) return;
  landed.value = card.id;
  told.value = t(`${card.key} is now in ${statusName(over)}.`, `${card.key} ist jetzt in ${statusName(over)}.`);
  void attempt(changeTask(card, { status: over }, { status: over }));
}

/** A mouse drags once it has moved a little. A finger must rest first, or it scrolls. */
export function dragByPointer(down: PointerEvent, card: Card): void {
  if (down.button || !down.isPrimary) return;
  const element = down.currentTarget as HTMLElement;
  const [box, board] = [element.getBoundingClientRect(), element.closest(".board")];
  const isTouch = down.pointerType !== "mouse";
  const over = new AbortController();
  const until = { signal: over.signal, passive: false };
  let { clientX: x, clientY: y } = down;
  let isLifted = false;

  const follow = () => {
    carried.value = { x: box.left + x - down.clientX, y: box.top + y - down.clientY, width: box.width };
    const column = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-status]");
    hold(card, (column?.dataset.status as Status | undefined) ?? card.status);
  };
  const scrollAtEdges = () => {
    if (over.signal.aborted || !board) return;
    const { left, right } = board.getBoundingClientRect();
    board.scrollLeft += (Math.max(x - right + EDGE, 0) - Math.max(left + EDGE - x, 0)) / 4;
    follow();
    requestAnimationFrame(scrollAtEdges);
  };
  const lift = () => {
    isLifted = true;
    scrollAtEdges();
  };
  const timer = isTouch ? setTimeout(lift, LONG_PRESS) : undefined;
  const end = (finish: () => void) => {
    clearTimeout(timer);
    over.abort();
    if (isLifted) finish();
  };
  const move = (event: PointerEvent) => {
    ({ clientX: x, clientY: y } = event);
    if (isLifted) follow();
    else if (Math.hypot(x - down.clientX, y - down.clientY) > SLACK) isTouch ? end(letGo) : lift();
  };
  const release = () => {
    // The card is a link, and must not open because it was put back.
    if (isLifted) addEventListener("click", prevent, { capture: true, signal: AbortSignal.timeout(50) });
    end(drop);
  };
  addEventListener("pointermove", move, until);
  addEventListener("pointerup", release, until);
  addEventListener("pointercancel", () => end(letGo), until);
  addEventListener("keydown", (event) => event.key === "Escape" && end(letGo), until);
  if (isTouch) addEventListener("contextmenu", prevent, until);
}

/** It must be on the card before the touch begins, or the browser scrolls without asking. */
export function stopScrolling(event: TouchEvent): void {
  if (carried.peek()) event.preventDefault();
}

/** Space picks a card up and puts it down, and the arrows choose the column. Gives whether it took the key. */
export function dragByKey({ key }: KeyboardEvent, card: Card, statuses: Status[]): boolean {
  const over = held.value?.over;
  if (!over) {
    if (key !== " ") return false;
    hold(card, card.status);
    told.value = t(`${card.key} picked up.`, `${card.key} aufgenommen.`);
  } else if (key === " " || key === "Enter") {
    drop();
  } else if (key === "Escape") {
    letGo();
    told.value = t("Put back.", "Zurückgelegt.");
  } else if (key.startsWith("Arrow")) {
    const next = statuses[statuses.indexOf(over) + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)] ?? over;
    hold(card, next);
    told.value = statusName(next);
    document.querySelector(`.board [data-status=${next}]`)?.scrollIntoView({ inline: "nearest", block: "nearest" });
  } else {
    return false;
  }
  return true;
}

function prevent(event: Event): void {
  event.preventDefault();
}
