import { signal } from "@preact/signals";
import { call, everyPage } from "@/kit/api/client";
import { type Freshness, useLoad } from "@/kit/api/load";
import type { Output } from "@/kit/api/types";
import { locale } from "@/kit/lib/i18n";
import { keysUnder } from "@/kit/lib/storage";
import { href } from "@/kit/state/router";
import { ownKey, rememberOwn } from "@/kit/state/session";

export type ListedPage = Output<"page_list">["pages"][number] & { has_subpages?: boolean };
export type WholePage = Output<"page_get">["page"];

type ListTool = "page_list" | "page_list_archived";

const CHANGES: Freshness = ["page.", "workspace."];
const MOST_UNFOLDED = 1_000;
const UNFOLDED = ownKey("unfolded ");

/** The ids of the pages whose subpages are shown. */
export const unfolded = signal(keysUnder(UNFOLDED).map((key) => key.slice(UNFOLDED.length)));
/** Only unfolding needs the server. Folding works without it. */
const unfoldings = signal(0);

export function toggleUnfolded(id: string): void {
  const others = unfolded.value.filter((other) => other !== id);
  const opens = others.length === unfolded.value.length;
  unfolded.value = opens ? [...others, id] : others;
  if (opens) unfoldings.value++;
  rememberOwn(UNFOLDED + id, opens || null);
}

export function pageHref({ id }: { id: string }, ...further: string[]): string {
  return href("pages", id, ...further);
}

/** Pages by their parents. One whose parent is not among them stands at the top of its workspace. */
export class Tree {
  private readonly byId: Map<string, ListedPage>;
  private readonly byHolder = new Map<string, ListedPage[]>();

  constructor(readonly all: ListedPage[]) {
    const { compare } = new Intl.Collator(locale(), { numeric: true });
    all.sort((a, b) => compare(a.title, b.title));
    this.byId = new Map(all.map((page) => [page.id, page]));
    for (const page of all) {
      const holder = this.byId.get(page.parent_id ?? "")?.id ?? page.workspace_id;
      const siblings = this.below(holder);
      siblings.push(page);
      this.byHolder.set(holder, siblings);
    }
  }

  /** Directly below a page, or at the top of a workspace. */
  below(id: string): ListedPage[] {
    return this.byHolder.get(id) ?? [];
  }

  hasSubpages(page: ListedPage): boolean {
    return page.has_subpages ?? this.byHolder.has(page.id);
  }

  /** From the top down. */
  above({ parent_id = "" }: Pick<ListedPage, "parent_id">): ListedPage[] {
    const parent = this.byId.get(parent_id);
    return parent ? [...this.above(parent), parent] : [];
  }
}

async function loadTree(tool: ListTool = "page_list", workspace_id?: string): Promise<Tree> {
  const listed = await everyPage(
    (paging) => call(tool, { workspace_id, ...paging }),
    ({ pages }) => pages,
  );
  return new Tree(listed);
}

export function useTree(tool?: ListTool, workspace_id?: string) {
  return useLoad(() => loadTree(tool, workspace_id), [tool, workspace_id], CHANGES);
}

/** The whole tree, but not before it is wanted. */
export function useTreeIf(isWanted: boolean) {
  return useLoad(async () => (isWanted ? loadTree() : undefined), [isWanted], CHANGES);
}

/** Only what is in view, since an account may have thousands of pages. */
export function useUnfoldedTree() {
  const load = async () => {
    const ids = unfolded.value.slice(-MOST_UNFOLDED);
    const listed = await everyPage(
      (paging) => call("page_list_branches", { unfolded: ids, ...paging }),
      ({ pages }) => pages,
    );
    // An unfolded page may lie under a folded one.
    const byId = new Map(listed.map((page) => [page.id, page]));
    const isInView = (page?: ListedPage): boolean => !!page && (!page.parent_id || isInView(byId.get(page.parent_id)));
    return new Tree(listed.filter(isInView));
  };
  return useLoad(load, [unfoldings.value], CHANGES);
}
