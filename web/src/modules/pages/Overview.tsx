import { Archive as ArchiveIcon, BookOpen, ChevronDown, ChevronRight, Plus } from "lucide";
import { useState } from "preact/hooks";
import type { Workspace } from "@/kit/api/types";
import { matches, t } from "@/kit/lib/i18n";
import { shortTime } from "@/kit/lib/time";
import { href } from "@/kit/state/router";
import { isInternal } from "@/kit/state/session";
import { workspaces } from "@/kit/state/workspaces";
import { IconButton } from "@/kit/ui/Button";
import { useGradually } from "@/kit/ui/gradually";
import { Icon } from "@/kit/ui/Icon";
import { Breadcrumbs, Empty, Loaded, Page } from "@/kit/ui/Page";
import { ImportButton, useImport } from "./editing/importing";
import {
  type ListedPage,
  pageHref,
  type Tree,
  toggleUnfolded,
  unfolded,
  useTree,
  useTreeIf,
  useUnfoldedTree,
} from "./tree";

// With fewer and no subpages, all of them are in view anyway.
const FILTER_FROM = 12;

export function Overview() {
  const [[filter, setFilter], [mayFilter, setMayFilter]] = [useState(""), useState(false)];
  const wanted = filter.trim();
  const [inView, whole] = [useUnfoldedTree(), useTreeIf(mayFilter || !!wanted)];
  const label = t("Filter by title", "Nach Titel filtern");
  const archive = (
    <a class="button quiet" href={href("pages", "archive")}>
      <Icon of={ArchiveIcon} />
      {t("Archive", "Archiv")}
    </a>
  );
  return (
    <Page title={t("Pages", "Seiten")} actions={isInternal() && archive}>
      <Loaded from={inView}>
        {(tree) => (
          <>
            {!tree.all.length && <NoPages />}
            {(tree.all.length >= FILTER_FROM || tree.all.some((page) => page.has_subpages) || filter) && (
              <input
                class="input"
                type="search"
                aria-label={label}
                placeholder={label}
                value={filter}
                onFocus={() => setMayFilter(true)}
                onInput={(event) => setFilter(event.currentTarget.value)}
              />
            )}
            <Loaded from={wanted ? whole : inView}>
              {(tree) => tree && <Workspaces tree={tree} filter={wanted} />}
            </Loaded>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Workspaces({ tree, filter }: { tree: Tree; filter: string }) {
  const { box, drawn } = useGradually<HTMLDivElement>(workspaces.value.length);
  return (
    <div ref={box} class="stack">
      {workspaces.value.slice(0, drawn).map((workspace) => (
        <OfWorkspace key={workspace.id} {...{ workspace, tree, filter }} />
      ))}
    </div>
  );
}

function NoPages() {
  const [title, text] = isInternal()
    ? [
        t("No pages yet", "Noch keine Seiten"),
        t(
          "Keep a handbook or a client's brief where people and agents find it. Write a page, or drop Markdown files on a workspace.",
          "Haltet ein Handbuch oder ein Briefing dort fest, wo Menschen und Agenten es finden. Schreibe eine Seite oder ziehe Markdown-Dateien auf einen Arbeitsbereich.",
        ),
      ]
    : [
        t("No pages yet", "Noch keine Seiten"),
        t("What the team shares with you will be here.", "Hier erscheint, was das Team mit dir teilt."),
      ];
  return (
    <Empty icon={BookOpen} title={title}>
      <p>{text}</p>
    </Empty>
  );
}

function OfWorkspace({ workspace: { id, name }, tree, filter }: { workspace: Workspace; tree: Tree; filter: string }) {
  const importing = useImport({ workspace_id: id });
  const shown = filter
    ? tree.all.filter((page) => page.workspace_id === id && matches(page.title, filter))
    : tree.below(id);
  if (!shown.length && (filter || !isInternal())) return null;
  return (
    <section class="pages-group" aria-label={name} {...importing.dropZone}>
      <header class="row">
        <h2 class="grow clip">{name}</h2>
        {isInternal() && (
          <>
            <ImportButton importing={importing} />
            <a class="button" href={`${href("pages", "new")}?workspace=${id}`}>
              <Icon of={Plus} />
              {t("New page", "Neue Seite")}
            </a>
          </>
        )}
      </header>
      {importing.notes}
      <Branches pages={shown} tree={filter ? undefined : tree} />
    </section>
  );
}

export function Archive() {
  const [tree, title] = [useTree("page_list_archived"), t("Archive", "Archiv")];
  return (
    <Page title={title} heading={<Breadcrumbs up={t("Pages", "Seiten")} href={href("pages")} name={title} />}>
      <Loaded from={tree}>
        {(tree) =>
          tree.all.length ? (
            workspaces.value
              .filter(({ id }) => tree.below(id).length)
              .map(({ id, name }) => (
                <section key={id} class="pages-group" aria-label={name}>
                  <h2>{name}</h2>
                  <Branches pages={tree.below(id)} tree={tree} />
                </section>
              ))
          ) : (
            <Empty icon={ArchiveIcon} title={t("No page is archived", "Keine Seite ist archiviert")} />
          )
        }
      </Loaded>
    </Page>
  );
}

/** Without a tree, they are a flat list. */
export function Branches({ pages, tree }: { pages: ListedPage[]; tree?: Tree }) {
  if (!pages.length) return null;
  return (
    <ul class="pages-tree">
      {pages.map((page) => (
        <Branch key={page.id} {...{ page, tree }} />
      ))}
    </ul>
  );
}

function Branch({ page, tree }: { page: ListedPage; tree?: Tree }) {
  const isOpen = unfolded.value.includes(page.id);
  return (
    <li>
      <div class="pages-line row">
        {tree?.hasSubpages(page) && (
          <IconButton
            icon={isOpen ? ChevronDown : ChevronRight}
            label={t(`Pages under ${page.title}`, `Seiten unter ${page.title}`)}
            aria-expanded={isOpen}
            onClick={() => toggleUnfolded(page.id)}
          />
        )}
        <a class="row-link grow clip" dir="auto" href={pageHref(page)}>
          {page.title}
        </a>
        {page.shared_with && <span class="tag warning">{t("Shared", "Geteilt")}</span>}
        <time class="hint" dateTime={page.updated_at}>
          {shortTime(page.updated_at)}
        </time>
      </div>
      {isOpen && tree && <Branches pages={tree.below(page.id)} tree={tree} />}
    </li>
  );
}
