import { useLayoutEffect, useRef } from "preact/hooks";
import { features } from "../../features/installed";
import type { TextLink } from "../../features/types";
import { fold } from "../../lib/i18n";
import { me } from "../../state/session";
import { attempt } from "../overlays/Toasts";

interface Props {
  html: string;
  /** Lets the reader tick a checklist's boxes. Lines count from 0. */
  onTick?: (line: number, isTicked: boolean) => Promise<unknown>;
}

/** `html` comes from the server's Markdown parser, which lets none of an author's own markup through. */
export function Markdown({ html, onTick }: Props) {
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = root.current;
    if (!element) return;
    const focused = element.querySelector<HTMLInputElement>("input:focus")?.value;
    element.innerHTML = html;
    for (const item of element.querySelectorAll<HTMLElement>("[data-box]")) addBox(item, !onTick, focused);
    for (const mention of element.querySelectorAll(".mention")) {
      mention.classList.toggle("own", spellings(mention.textContent ?? "").includes(`@${me.peek().handle}`));
    }
    for (const scrolling of element.querySelectorAll<HTMLElement>("pre, table")) scrolling.tabIndex = 0;
    for (const link of features().flatMap(({ links }) => links ?? [])) {
      if (link.clue.test(html)) addLinks(element, link);
    }
  }, [html, !onTick]);
  const onChange = async ({ target }: Event) => {
    const box = target as HTMLInputElement;
    const isTicked = box.checked;
    const ticking = onTick?.(Number(box.value), isTicked).then(() => true);
    if (ticking && !(await attempt(ticking))) box.checked = !isTicked;
  };
  return <div ref={root} class="markdown" dir="auto" onChange={onChange} />;
}

/** In place of the `[ ] ` or `[x] ` with which the item's text begins. */
function addBox(item: HTMLElement, disabled: boolean, focused?: string): void {
  const text = (item.querySelector(":scope > p:first-child") ?? item).firstChild;
  const mark = text instanceof Text && /^\[(.)\] /.exec(text.data);
  if (!mark) return;
  text.deleteData(0, mark[0].length);
  const box = document.createElement("input");
  Object.assign(box, { type: "checkbox", checked: mark[1] !== " ", value: item.dataset.box, disabled });
  box.ariaLabel = text.parentElement?.textContent?.split("\n")[0] ?? "";
  text.before(box);
  if (box.value === focused) box.focus();
}

/** `@Jörg` is `@jorg` or `@joerg`. */
function spellings(mention: string): string[] {
  return [fold(mention), fold(mention.normalize("NFD").replace(/([aou])\u0308/gi, "$1e"))];
}

function addLinks(root: HTMLElement, { pattern, target }: TextLink): void {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const text of texts.filter((node) => !node.parentElement?.closest("a, code"))) {
    // From the end, so that splitting leaves the earlier positions valid.
    for (const { 0: word, index } of [...text.data.matchAll(pattern)].reverse()) {
      const to = target(word);
      if (!to) continue;
      const found = text.splitText(index);
      found.splitText(word.length);
      found.replaceWith(
        Object.assign(document.createElement("a"), { href: to, textContent: word, className: "mention" }),
      );
    }
  }
}
