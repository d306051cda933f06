// The user's texts in IndexedDB.
//
// A save never overwrites. It adds a version under a new key, and deletes the versions that its own tab started from. So
// two tabs that edit one text end with one each, and a save needs no read, which a closing page has no time for.

import { openDB } from "idb";

/** @import { Attachments } from "../texts.js" */

/**
 * @typedef {object} Summary What the list of texts needs of one version.
 * @property {string} key
 * @property {string} id The same for all versions of a text. The history knows a text by it.
 * @property {string} name
 * @property {string} mcpu
 * @property {number} time When it last changed, in milliseconds since 1970.
 * @property {string} options The rest of the state, as in a link.
 * @property {boolean} isTyped Whether the user has edited it, and not only opened it.
 * @property {string} [bundle] The key of its file, if that holds code objects.
 */

/**
 * @typedef {object} Contents
 * @property {string} text
 * @property {Attachments} attachments
 */

/** @typedef {{ summary: Summary, contents: Contents }} Version */

/** The version of the database's layout. Later releases must still read this one. */
const VERSION = 1;
const STORES = ["summaries", "contents", "bundles"];

export class Database {
  /** @param {import("idb").IDBPDatabase} connection */
  constructor(connection) {
    this.connection = connection;
  }

  static async open() {
    const connection = await openDB("wavebits", VERSION, {
      upgrade: (fresh) => STORES.forEach((name) => fresh.createObjectStore(name)),
      // A later release in another tab must be able to upgrade.
      blocking: () => connection.close(),
    });
    return new Database(connection);
  }

  /** @returns {Promise<Summary[]>} */
  summaries() {
    return this.connection.getAll("summaries");
  }

  /**
   * @param {string} key
   * @returns {Promise<Contents | undefined>}
   */
  contents(key) {
    return this.connection.get("contents", key);
  }

  /**
   * @param {string} key
   * @returns {Promise<Blob | undefined>}
   */
  bundle(key) {
    return this.connection.get("bundles", key);
  }

  /**
   * Adds `version` and deletes the `stale` ones, or else does neither.
   * @param {Version | undefined} version
   * @param {string[]} stale
   * @param {Blob} [bundle] The version's, if it may not be stored yet.
   */
  async write(version, stale, bundle) {
    const transaction = this.connection.transaction(STORES, "readwrite");
    const [summaries, contents, bundles] = STORES.map((name) => transaction.objectStore(name));
    const requests = [];
    for (const key of stale) requests.push(summaries.delete(key), contents.delete(key));
    if (version) {
      const { summary } = version;
      requests.push(summaries.put(summary, summary.key), contents.put(version.contents, summary.key));
      if (bundle) requests.push(bundles.put(bundle, summary.bundle));
    }
    transaction.commit();
    await Promise.all([transaction.done, ...requests]);
  }

  /**
   * Changes the summary of a version, if that still exists.
   * @param {string} key
   * @param {Partial<Summary>} change
   */
  async amend(key, change) {
    const { store, done } = this.connection.transaction("summaries", "readwrite");
    const amending = store.get(key).then((summary) => summary && store.put({ ...summary, ...change }, key));
    await Promise.all([done, amending]);
  }

  /** Deletes the bundles that no text lists. */
  async sweep() {
    const transaction = this.connection.transaction(["summaries", "bundles"], "readwrite");
    const bundles = transaction.objectStore("bundles");
    const sweeping = async () => {
      const used = new Set((await transaction.objectStore("summaries").getAll()).map((summary) => summary.bundle));
      for (const key of await bundles.getAllKeys()) if (!used.has(key)) await bundles.delete(key);
    };
    await Promise.all([transaction.done, sweeping()]);
  }
}
