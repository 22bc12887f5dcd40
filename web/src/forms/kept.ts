import { type Signal, signal } from "@preact/signals";
import { signedOut } from "../api/client";
import { recall, remember } from "../lib/storage";
import { ownKey, session } from "../state/session";
import type { Edits } from "./edits";

export interface Kept {
  edits: Edits;
  /** Of a call whose outcome is not known. */
  key?: string;
}

const NOTHING: Kept = { edits: {} };
const shelves = new Map<string, Shelf>();

/** Where one form's draft lies. It outlives the form, so that a reply which comes after a close still clears it. */
export class Shelf {
  private readonly held: Signal<Kept>;

  /** Without a place in the browser's storage, it lasts as long as the form. */
  constructor(private readonly place?: string) {
    this.held = signal(place ? recall(place, NOTHING) : NOTHING);
  }

  get kept(): Kept {
    return this.held.value;
  }

  put(change: Partial<Kept>): void {
    const kept = { ...this.held.peek(), ...change };
    this.held.value = kept;
    if (this.place && !signedOut.peek()) remember(this.place, Object.keys(kept.edits).length || kept.key ? kept : null);
  }

  reread(): void {
    if (this.place) this.held.value = recall(this.place, NOTHING);
  }
}

/** What is typed before signing in is nobody's, and is not stored. */
export function shelfOf(name: string, about: string): Shelf {
  if (!session.peek() || signedOut.peek()) return new Shelf();
  const place = ownKey(`form ${name} ${about}`);
  const shelf = shelves.get(place) ?? new Shelf(place);
  shelves.set(place, shelf);
  return shelf;
}

// So that another tab does not offer again what this one has sent.
addEventListener("storage", ({ key }) => shelves.get(key ?? "")?.reread());
