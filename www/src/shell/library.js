// The user's texts, as this tab knows them. It answers at once, and still works where the browser stores nothing.

import { attempt } from "./attempt.js";
import { Database } from "./database.js";
import { post, waiting, withdraw } from "./inbox.js";

/** @import { Summary, Version } from "./database.js" */

/** Of the files that were opened and never edited, only so many are kept. */
const MOST_OPENED = 12;
/** With a text's id after it, names the version that this tab last showed. Each tab has its own sessionStorage. */
const SHOWN = "wavebits.version.";

export function newKey() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

export class Library {
  /** @type {Summary[]} */
  stored = [];
  /**
   * The versions that the database does not have yet, or has refused.
   * @type {Map<string, { version: Version, stale: string[], bundle?: Blob, error?: unknown }>}
   */
  unstored = new Map();
  /**
   * The keys of the versions that this tab has replaced or deleted.
   * @type {Set<string>}
   */
  gone = new Set();
  /**
   * The key of each bundle that this tab has read or saved.
   * @type {WeakMap<Blob, string>}
   */
  bundleKeys = new WeakMap();
  channel = new BroadcastChannel("wavebits");
  /** Called when a save has ended. */
  onsettled = () => {};
  /** Called when another tab has saved a text in place of these versions. */
  onreplaced = (/** @type {string[]} */ _keys) => {};

  /** @param {Database | undefined} database */
  constructor(database) {
    this.database = database;
    this.channel.addEventListener("message", ({ data }) => this.refresh().then(() => this.onreplaced(data)));
  }

  static async open() {
    const library = new Library(await Database.open().catch(() => undefined));
    await library.refresh();
    await Promise.all(waiting().map(({ version, stale }) => library.write(version, stale)));
    return library;
  }

  /** Newest first. */
  list() {
    const unstored = Array.from(this.unstored.values(), ({ version }) => version.summary);
    const stored = this.stored.filter(({ key }) => !this.gone.has(key) && !this.unstored.has(key));
    return [...unstored, ...stored].toSorted((a, b) => b.time - a.time);
  }

  /** @param {string | undefined} id */
  find(id) {
    const versions = this.list().filter((summary) => summary.id === id);
    const shown = attempt(() => sessionStorage.getItem(SHOWN + id));
    return versions.find(({ key }) => key === shown) ?? versions.at(0);
  }

  /**
   * Makes this the version that `find` gives in this tab, also after a reload.
   * @param {Summary} summary
   */
  prefer({ id, key }) {
    attempt(() => sessionStorage.setItem(SHOWN + id, key));
  }

  /** @param {Summary} summary */
  async read(summary) {
    const unstored = this.unstored.get(summary.key);
    const contents = unstored?.version.contents ?? (await this.database?.contents(summary.key));
    const bundle = summary.bundle ? (unstored?.bundle ?? (await this.database?.bundle(summary.bundle))) : undefined;
    if (bundle && summary.bundle) this.bundleKeys.set(bundle, summary.bundle);
    return contents && { ...contents, bundle };
  }

  /**
   * Why a version would not survive a reload, if it would not.
   * @param {string | undefined} key
   */
  errorOf(key) {
    return this.unstored.get(key ?? "")?.error;
  }

  /**
   * @param {Version} version
   * @param {string | undefined} previous The key of the version that it replaces.
   * @param {Blob | undefined} bundle
   */
  save(version, previous, bundle) {
    if (bundle) {
      version.summary.bundle = this.bundleKeys.get(bundle) ?? newKey();
      this.bundleKeys.set(bundle, version.summary.bundle);
    }
    this.prefer(version.summary);
    void this.write(version, this.retire(previous), bundle);
  }

  /**
   * Takes a version out of the list. Returns the keys that must go from the database with it.
   * @private
   * @param {string | undefined} key
   */
  retire(key) {
    if (!key) return [];
    const keys = [key, ...(this.unstored.get(key)?.stale ?? [])];
    this.unstored.delete(key);
    for (const old of keys) this.gone.add(old);
    return keys;
  }

  /**
   * @private
   * @param {Version} version
   * @param {string[]} stale
   * @param {Blob} [bundle]
   */
  async write(version, stale, bundle) {
    const { key } = version.summary;
    const write = { version, stale, bundle, error: /** @type {unknown} */ (undefined) };
    this.unstored.set(key, write);
    try {
      if (!this.database) throw new Error("it does not let this page store anything");
      const hasBundle = this.stored.some((summary) => summary.bundle === version.summary.bundle);
      await this.database.write(version, stale, hasBundle ? undefined : bundle);
      [key, ...stale].forEach(withdraw);
      this.stored = [...this.stored.filter((summary) => summary.key !== key), version.summary];
      this.unstored.delete(key);
      this.announce(stale);
      const opened = this.list().filter((summary) => !summary.isTyped);
      await Promise.all(opened.slice(MOST_OPENED).map((summary) => this.delete(summary.key)));
      await this.refresh();
    } catch (error) {
      write.error = error;
    }
    this.onsettled();
  }

  /**
   * @param {string} key
   * @param {Partial<Summary>} change
   */
  amend(key, change) {
    Object.assign(this.list().find((summary) => summary.key === key) ?? {}, change);
    // A failure loses nothing: the text is already saved, and the history entry has the options.
    this.database?.amend(key, change).catch(() => {});
  }

  /** @param {string} key */
  async delete(key) {
    const keys = this.retire(key);
    keys.forEach(withdraw);
    await this.database?.write(undefined, keys);
    this.announce([]);
    await this.database?.sweep();
  }

  /** The page is closing, and the database may not get to what it was asked. */
  close() {
    for (const { version, stale } of this.unstored.values()) post({ version, stale });
  }

  /**
   * @private
   * @param {string[]} replaced
   */
  announce(replaced) {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- A channel takes no origin.
    this.channel.postMessage(replaced);
  }

  /** @private */
  async refresh() {
    this.stored = (await this.database?.summaries().catch(() => undefined)) ?? this.stored;
  }
}
