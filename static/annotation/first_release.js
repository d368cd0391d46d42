import { gettext } from "../messages.js";
import { newSaveKey, outbox } from "./storage.js";

/** Moves into the outbox any saves that the first release left in this browser, each a whole request. */
export function adoptSaves(owner, mode, url) {
  const prefix = `lacuna:${owner}:${mode}:save:`;
  for (const storageKey of Object.keys(localStorage).filter((name) => name.startsWith(prefix))) {
    const id = storageKey.slice(prefix.length);
    const { version, seconds, ...changes } = JSON.parse(localStorage.getItem(storageKey));
    const sentence = { before: `${gettext("Target")} `, word: id, after: "" };
    outbox.put({ key: newSaveKey(), url: `${url}${id}/`, sentence, changes, extra: { version, seconds } });
    localStorage.removeItem(storageKey);
  }
}
