import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Timeline } from "./timeline";

const NEAR_END = 24;
const LOAD_WITHIN = 900;

/** Keeps the reader's place while messages come, go and change their height, and loads more near either end. */
export function useScroll(timeline: Timeline, isPartial: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  const [atEnd, setAtEnd] = useState(timeline.place === "end");
  // A scroll event that finds this position is the echo of `restore`, and not the reader's doing.
  const restored = useRef(-1);

  const partial = useRef(isPartial);
  partial.current = isPartial;

  const rowOf = (id: string) => scroller.current?.querySelector<HTMLElement>(`[data-message="${CSS.escape(id)}"]`);
  const fromEnd = (box: HTMLElement) => box.scrollHeight - box.scrollTop - box.clientHeight;

  const note = (box: HTMLElement) => {
    const rows = [...box.querySelectorAll<HTMLElement>("[data-message]")];
    const top = rows.find((row) => row.offsetTop >= box.scrollTop) ?? rows.at(-1);
    const ended = fromEnd(box) < NEAR_END && !timeline.hasNewer.value;
    timeline.place = ended || !top ? "end" : { id: top.dataset.message ?? "", offset: top.offsetTop - box.scrollTop };
  };

  const settle = (box: HTMLElement) => {
    setAtEnd(timeline.place === "end");
    if (timeline.error.value || partial.current) return;
    if (box.scrollTop < LOAD_WITHIN) timeline.loadOlder();
    if (fromEnd(box) < LOAD_WITHIN) timeline.loadNewer();
  };

  const restore = () => {
    const box = scroller.current;
    if (!box?.clientHeight || !timeline.messages.value) return;
    const { place } = timeline;
    const row = place !== "end" && rowOf(place.id);
    if (place === "end") box.scrollTop = box.scrollHeight;
    else if (row) box.scrollTop = row.offsetTop - place.offset;
    restored.current = box.scrollTop;
    const anchorIsGone = place !== "end" && !row && !timeline.isLoading;
    if (anchorIsGone || (row && fromEnd(box) < NEAR_END)) note(box);
    settle(box);
  };

  useLayoutEffect(restore);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(restore);
    for (const element of [scroller.current, scroller.current?.firstElementChild]) element && observer.observe(element);
    return () => observer.disconnect();
  }, [timeline]);

  const onScroll = () => {
    const box = scroller.current;
    if (!box?.clientHeight || box.scrollTop === restored.current) return;
    restored.current = -1;
    note(box);
    settle(box);
  };

  const jumpTo = (id: string | null) => {
    if (id) {
      timeline.place = { id, offset: (scroller.current?.clientHeight ?? 0) / 4 };
      void timeline.show(id);
    } else timeline.toEnd();
    restore();
  };
  return { scroller, onScroll, atEnd, jumpTo, rowOf };
}
