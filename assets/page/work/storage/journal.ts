/**
 * The database takes a moment to store a change, and a tab can close in that moment. So each tab
 * first notes its waiting changes in `localStorage`, which is synchronous, and whoever finds such
 * a note stores them. The records of format version 1 are found, and stored, in the same way.
 */

import { isRecord, keyOf, remainsOf, type WorkRecord } from "../format";
import { faultyOldField, upgradedStore } from "../version-1";
import { type Write, writeOf } from "./pending";

export type TextStorage = Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">;

export class Journal {
  readonly #prefix: string;
  readonly #oldPrefix: string;
  readonly #ownKey: string;
  /** What has been taken from others' entries. Each is removed once its copy is safe. */
  readonly #taken = new Map<string, string>();

  /** Sites on one host share their storage, so each key holds the site's path. */
  constructor(
    readonly storage: TextStorage,
    sitePath: string,
    tab: string,
  ) {
    this.#prefix = `classlab:journal:${sitePath} `;
    this.#oldPrefix = `classlab:1:${sitePath} `;
    this.#ownKey = this.#prefix + tab;
  }

  isForeign(key: string): boolean {
    return (
      key !== this.#ownKey && (key.startsWith(this.#prefix) || key.startsWith(this.#oldPrefix))
    );
  }

  /** `groups` is all that this tab has yet to store, with what it has taken from others. */
  note(groups: Write[][]): void {
    attempt(() => {
      if (groups.length === 0) this.storage.removeItem(this.#ownKey);
      else this.storage.setItem(this.#ownKey, JSON.stringify(groups));
      for (const [key, text] of this.#taken) {
        if (this.storage.getItem(key) === text) this.storage.removeItem(key);
      }
      this.#taken.clear();
    });
  }

  /** The changes that other tabs, and the last release, have left and this tab has not yet taken. */
  takeLeftovers(now: number): Write[][] {
    const groups: Write[][] = [];
    const old: unknown[] = [];
    let undoNote: unknown;
    for (const [key, text] of this.#foreignEntries()) {
      if (this.#taken.get(key) === text) continue;
      this.#taken.set(key, text);
      const value = attempt(() => JSON.parse(text));
      const isOld = key.startsWith(this.#oldPrefix);
      if (!isOld && isListOf(value, (group) => isListOf(group, isWrite))) groups.push(...value);
      else if (isOld && !faultyOldField(value)) old.push(value);
      else if (key === `${this.#oldPrefix}before import` && value) undoNote = value;
      else groups.push([writeOf(remainsOf(text, now))]);
    }
    const upgraded: WorkRecord[] = upgradedStore(old, undoNote, now);
    return upgraded.length > 0 ? [upgraded.map((record) => writeOf(record)), ...groups] : groups;
  }

  #foreignEntries(): [string, string][] {
    const { storage } = this;
    const keys = attempt(() => Array.from({ length: storage.length }, (_, at) => storage.key(at)));
    return (keys ?? []).flatMap((key): [string, string][] => {
      const text = key && this.isForeign(key) ? storage.getItem(key) : null;
      return key && text !== null ? [[key, text]] : [];
    });
  }
}

function isListOf(value: unknown, test: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(test);
}

function isWrite(value: unknown): boolean {
  const { key, record, replaces } = Object(value);
  const isSound = record === null || (isRecord(record) && keyOf(record) === key);
  return typeof key === "string" && isSound && isListOf(replaces, Number.isSafeInteger);
}

/** Storage throws when it is forbidden or full. The database may still take the change. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
