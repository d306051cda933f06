/** What `cargo xtask dist` tells the service worker of the site that it belongs to. */
declare const RELEASE: {
  /** Changes with any file of the site. */
  name: string;
  /** The query that the pages put after their scripts and styles, such as `?v=0123abcd`. */
  query: string;
  /** The SHA-256 of each file that is not a page, by its address within the site. */
  files: Record<string, string>;
  /** Those that the explorer needs. */
  explorer: string[];
  /** The pages and pictures of the manual, which are kept after any visit. */
  manual: string[];
  /** The one that holds every page. */
  archive: string;
  /** Where the pages are. */
  folders: string[];
};
