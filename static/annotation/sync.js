import { api } from "../api.js";
import { Outbox } from "./outbox.js";

const RETRY_MS = 3000;
const PATIENCE_MS = 20000;

class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The JSON answer. Fails with status 0 where the server cannot be reached. */
export async function request(url, body, method) {
  const call = api(url, body, method).then(async (response) => [response, await response.json()]);
  const silence = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS));
  const [response, answer] = await Promise.race([call, silence]).catch(() => []);
  if (response?.ok) return answer;
  const unreachable = "The server cannot be reached. Your work is kept in this browser, and will be saved when it is back.";
  throw answer?.detail ? new Failure(response.status, answer.detail) : new Failure(0, unreachable);
}

/** Sends saves in order, then asks for more cards: one request at a time, so answers never cross. */
export class Sync {
  outbox;
  /** Why the last round failed, if it did. */
  failure = null;
  #running = false;
  #again = false;
  #timer;

  constructor({ name, url, onSaved, refill, onChange }) {
    Object.assign(this, { url, onSaved, refill, onChange, outbox: new Outbox(`${name}:save`) });
    addEventListener("online", () => this.run());
    document.addEventListener("visibilitychange", () => this.run());
    addEventListener("beforeunload", (event) => {
      if (this.outbox.ids().length && this.failure?.status !== 401) event.preventDefault();
    });
  }

  async run() {
    this.#again = true;
    if (this.#running) return;
    this.#running = true;
    clearTimeout(this.#timer);
    while (this.#again) {
      this.#again = false;
      this.failure = await this.#round().catch((failure) => failure);
      this.onChange();
    }
    this.#running = false;
    this.#timer = setTimeout(() => this.run(), RETRY_MS);
  }

  async #round() {
    let refused = null;
    for (const id of this.outbox.ids()) {
      const save = this.outbox.get(id);
      if (!save) continue;
      try {
        const receipt = await request(`${this.url}${id}/`, save, "PUT");
        if (this.outbox.get(id)?.version === save.version) this.outbox.remove(id);
        this.onSaved(id, receipt);
      } catch (failure) {
        if (![400, 404].includes(failure.status)) throw failure;
        // It stays, as unsaved, and must not hold up the others.
        refused = failure;
      }
    }
    if (!document.hidden) await this.refill();
    return refused;
  }
}
