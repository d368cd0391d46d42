/**
 * Every text that the server does not have yet, in the browser's storage, shared by all tabs.
 *
 * A note is about one variant of one item, and has:
 * - `item`, `code` and `variant`;
 * - `text`, `draft`, `original`, `replaces` and `confirmed`, as the API takes them;
 * - `isAccepted`, once it is to be sent;
 * - `refusal`, the server's answer, if that turned it down.
 */

import { addressOf, settings } from "./page.js";
import { request } from "./server.js";

const account = document.querySelector("[data-account]").dataset.account;
const PREFIX = `lacuna:account-${account}:desk-${settings.set}:`;

const keyOf = ({ item, variant }) => `${PREFIX}${item}:${variant}`;

export const notebook = {
  get: (place) => JSON.parse(localStorage.getItem(keyOf(place))),
  put: (note) => localStorage.setItem(keyOf(note), JSON.stringify(note)),
  remove: (place) => localStorage.removeItem(keyOf(place)),

  all() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const notes = keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
    return notes.sort((first, second) => first.item - second.item);
  },

  unsent() {
    return this.all().filter((note) => note.isAccepted && !note.refusal);
  },
};

/** Sends each accepted note. Throws if the server cannot take any just now. */
export async function sendAccepted(agreedWarnings) {
  // Asked each time, since more are accepted meanwhile.
  for (let note; (note = notebook.unsent()[0]); ) {
    const refusal = await send(note);
    // Such as an import that began since the page last asked. The notes wait for it to end.
    if (refusal?.obstacle) return;
    // The person, or another tab, has changed it while it was on its way.
    if (JSON.stringify(notebook.get(note)) !== JSON.stringify(note)) continue;
    const isAgreedTo = !note.confirmed && refusal?.warnings?.every((warning) => agreedWarnings.has(warning));
    if (isAgreedTo) notebook.put({ ...note, confirmed: true });
    else if (refusal) notebook.put({ ...note, refusal });
    else notebook.remove(note);
  }
}

/** Resolves to the refusal, if there is one. */
async function send({ item, variant, text, draft, original, replaces, confirmed }) {
  try {
    await request(addressOf(settings.acceptUrl, item), { variant, text, draft, original, replaces, confirmed });
    return null;
  } catch (failure) {
    if (!failure.isRefusal) throw failure;
    const fieldErrors = Object.values(failure.answer.errors ?? {}).flat();
    return { ...failure.answer, detail: [failure.message, ...fieldErrors].join(" ") };
  }
}
