import type { IconNode } from "lucide";
import type { ComponentType } from "preact";
import type { Freshness } from "../api/load";
import type { Operations } from "../api/operations";
import type { InboxItem, Input, LiveEvent, Member, Module, SearchHit } from "../api/types";
import type { Filling } from "./slots";

/** All that a feature adds to the app. Each feature's `feature.ts` has one, and `features.ts` lists them. */
export interface Feature {
  /** If an account can switch it off. Its pages are then gone. */
  module?: { id: Module; name: () => string };
  pages?: Page[];
  settingsPages?: SettingsPage[];
  outsidePages?: OutsidePage[];
  /** What it shows within the shell or within another feature's page. */
  slots?: Filling[];
  /** A function, since the language can change. */
  words?: () => Words;
  inbox?: InboxItems;
  search?: SearchHits;
  links?: TextLink[];
  /** For each template that the feature lists on the server. Each is a chunk of its own. */
  agentTemplates?: { [Id in TemplateId]?: () => Promise<AgentTemplate> };
  /** What the switcher offers first for a typed word. */
  jump?: (word: string) => { label: string; icon: IconNode; href: string } | undefined;
  /** Once, when a page enters its account. */
  beforeLoad?: () => void;
  /** What every page needs. It runs before the first one is shown, and again when the account changes. */
  load?: () => Promise<unknown>;
  /** Once, when every feature has loaded. The first page waits for a promise that it gives. */
  afterLoad?: () => unknown;
}

export interface Preloadable {
  /** Fetches its code ahead of time. */
  preload?: () => Promise<unknown>;
}

/** A page under `/a/<account>/<path>`. It reads the rest of the path from `route`. */
export interface Page {
  path: string;
  Page: ComponentType & Preloadable;
  available?: () => boolean;
  /** With these two, the switcher offers it. */
  label?: () => string;
  icon?: IconNode;
  /** Its place in the sidebar, lowest first. Without one it is not listed there. */
  position?: number;
  count?: () => number;
  /** Loads what it shows, when its link in the sidebar is about to be followed. That must then be kept current. */
  fetchAhead?: () => Promise<unknown>;
}

/** A page under `/a/<account>/settings/<path>`. */
export interface SettingsPage {
  path: string;
  Page: ComponentType;
  available?: () => boolean;
  label: () => string;
  icon: IconNode;
  group: "own" | "account";
  /** Its place in its group, lowest first. */
  position: number;
}

/** A page outside any account, such as the one that a link in a mail leads to. */
export interface OutsidePage {
  path: `/${string}`;
  Page: ComponentType<Visit>;
}

export interface Visit {
  /** The server has no account yet. */
  is_empty: boolean;
  signed_in: boolean;
}

export type Topic = Input<"subscription_create">["kinds"][number];
export type TemplateId = NonNullable<Member["template"]>;

/** What people read in place of the API's names. */
export interface Words {
  /** In an agent's request, and in a refusal. A parameter has one name in the whole app. */
  parameters?: Record<string, string>;
  /** What a call would do, to follow "wants to". */
  actions?: { [Tool in keyof Operations]?: string };
  /** A call as a step of a run, in the same form. One that has an action needs it only where that would not do. */
  steps?: { [Tool in keyof Operations]?: string };
  /** An argument of one of its `actions`, or an element of a list, where the plain value would not do. */
  argumentText?: (name: string, value: unknown, textOf: (name: string, value: unknown) => string) => string | undefined;
  /** What of it an approval rule counts as management. */
  management?: string;
  /** The events that it offers to outgoing webhooks. */
  topics?: { [Kind in Topic]?: string };
  /** The names of its `agentTemplates`, for the audit log. */
  templates?: { [Id in TemplateId]?: string };
  /** By the kind of event. */
  auditChanges?: Record<string, string>;
  auditSettings?: Record<string, string>;
  /** The value of one of its `auditSettings`, or an element of a list, where the plain value would not do. */
  auditValueText?: (name: string, value: string | object) => string | undefined;
}

/** Their words come from the server, as each item's `summary`. */
export interface InboxItems {
  owns: (item: InboxItem) => boolean;
  /** Whether the event changes something that the item shows. */
  isChangedBy?: (item: InboxItem, event: LiveEvent) => boolean;
  /** Shown in place of the item's text. */
  details?: (item: InboxItem) => ComponentType<{ item: InboxItem }> | undefined;
  /** Shown before the button that marks an item done. */
  Actions?: ComponentType<{ item: InboxItem }>;
  /** Such an item cannot be marked done. */
  needsDecision?: (item: InboxItem) => boolean;
  /** Following an item's link marks it done. */
  doneWhenOpened?: boolean;
  /** There is no page that its items could lead to. */
  unlinked?: boolean;
}

/** Both are asked about every hit. */
export interface SearchHits {
  /** Where it was found, to follow its author's name. */
  placeOf?: (hit: SearchHit) => string | undefined;
  isChangedBy?: (hit: SearchHit, event: LiveEvent) => boolean;
}

/** Words in a text that become links where the reader can follow them. */
export interface TextLink {
  pattern: RegExp;
  /** Found in every match. It spares most texts a pattern with `\p{…}`, which takes milliseconds to compile. */
  clue: RegExp;
  target: (word: string) => string | undefined;
}

/** What the app adds to a ready-made job for hosted agents. Its wording comes from the server. */
export interface AgentTemplate {
  icon: IconNode;
  /** Loads what an agent still needs for this job. The result is called while rendering, so it can read signals. */
  nextSteps: (agent: Member) => Promise<() => NextStep[]>;
  /** The events that outdate what it has loaded. */
  freshness: Freshness;
}

export interface NextStep {
  title: string;
  hint: string;
  /** None if it is done, or is not for this user to do. */
  choices: { label: string; take: () => Promise<unknown> }[];
  /** The button's text, where there can be several choices. */
  choose?: string;
}
