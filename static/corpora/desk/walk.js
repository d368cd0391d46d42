/** The way through the items that lack the variant. The next ones are fetched before they are needed. */

import { notebook } from "./notebook.js";
import { settings } from "./page.js";
import { request } from "./server.js";

const FETCHED_AT_ONCE = 30;

export class Walk {
  /** Items as the API lists them, each with the texts that were `accepted` for it on this page. */
  visited = [];
  #index = 0;
  #upcoming = [];
  #hasMore = true;
  #firstId;

  constructor(firstId) {
    this.#firstId = firstId;
  }

  /** Undefined past the last one that has been fetched. */
  get current() {
    return this.visited[this.#index];
  }

  get isAtEnd() {
    return !this.current && !this.#hasMore;
  }

  get canGoBack() {
    return this.#index > 0;
  }

  get awaitsParser() {
    return [this.current, ...this.#upcoming].some((item) => item?.is_parsing);
  }

  forward() {
    if (this.current) this.#index++;
    this.#takeNext();
  }

  back() {
    if (this.canGoBack) this.#index--;
  }

  /** Brings the present item and those after it up to date. A colleague may have written some. */
  async fetch() {
    const from = this.current ?? this.visited.at(-1);
    const start = from?.id ?? this.#firstId;
    const query = new URLSearchParams({ variant: settings.variant, page_size: FETCHED_AT_ONCE, ...(start && { start }) });
    const { results, next } = await request(`${settings.missingUrl}?${query}`);

    const listed = new Map(results.map((item) => [item.id, item]));
    for (const item of this.visited) Object.assign(item, listed.get(item.id));
    if (from) from.isTaken = !listed.has(from.id) && !from.accepted.length;

    const visitedIds = new Set(this.visited.map((item) => item.id));
    const furthest = this.visited.at(-1)?.position ?? -1;
    const unsentIds = new Set(notebook.unsent().filter((note) => note.variant === settings.variant).map((note) => note.item));
    this.#upcoming = results.filter((item) => item.position >= furthest && !visitedIds.has(item.id) && !unsentIds.has(item.id));
    this.#hasMore = Boolean(next);
    this.#takeNext();
  }

  #takeNext() {
    if (!this.current && this.#upcoming.length) this.visited.push({ ...this.#upcoming.shift(), accepted: [] });
  }
}
