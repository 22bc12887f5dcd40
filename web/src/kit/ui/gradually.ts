import { useLayoutEffect, useRef, useState } from "preact/hooks";

const UNTIL_FULL = 3;

/**
 * How many of a list's rows to draw. The first frame has those that fill the window, and each next one twice as many.
 * From then on the list is whole, whatever it gains. `total` is undefined while it loads, and `box` is its `ref`.
 */
export function useGradually<Box extends HTMLElement>(total: number | undefined, atOnce = false) {
  const box = useRef<Box>(null);
  const [drawn, setDrawn] = useState(UNTIL_FULL);
  const stage = useRef<"filling" | "painted" | "whole">("filling");
  if (atOnce || (total !== undefined && drawn >= total)) stage.current = "whole";
  const isPartial = total !== undefined && stage.current !== "whole";
  useLayoutEffect(() => {
    if (!isPartial) return;
    if (stage.current === "filling" && box.current && leavesRoom(box.current)) return setDrawn(drawn + UNTIL_FULL);
    return afterPaint(() => {
      if (stage.current === "filling") stage.current = "painted";
      setDrawn(2 * drawn);
    });
  }, [isPartial, drawn]);
  return { box, drawn: isPartial ? drawn : (total ?? 0) };
}

/** Whether a further row could be in view. */
function leavesRoom(list: HTMLElement): boolean {
  const { top, left, right, height } = list.getBoundingClientRect();
  return Math.max(top, 0) + height < innerHeight && left < innerWidth && right > 0;
}

/** Not `useEffect`, which runs before the paint if its component renders again. Gives a function that cancels. */
function afterPaint(work: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const frame = requestAnimationFrame(() => {
    timer = setTimeout(work);
  });
  return () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
}
