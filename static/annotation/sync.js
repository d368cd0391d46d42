import { api } from "../api.js";
import { gettext } from "../messages.js";
import { outbox } from "./storage.js";

const RETRY_MS = 3000;
const PATIENCE_MS = 20000;
const UNREACHABLE = gettext("The server cannot be reached. Your work is kept in this browser, and will be saved when it is back.");
// The server says only "Not found.", so as to tell outsiders nothing.
const NO_ACCESS = gettext("You are no longer a member of this study, or it has been deleted.");

class Failure extends Error {
  constructor(status, message, now) {
    super(message);
    Object.assign(this, { status, now });
  }

  /** The same request would only fail again. */
  get isRefusal() {
    return [400, 403, 404, 409, 410].includes(this.status);
  }
}

/** The JSON answer. Fails with status 0 where the server cannot be reached. */
export async function request(url, body, method) {
  const call = api(url, body, method).then(async (response) => [response, await response.json()]);
  const silence = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS));
  const [response, answer] = await Promise.race([call, silence]).catch(() => []);
  if (response?.ok) return answer;
  if (!answer?.detail) throw new Failure(0, UNREACHABLE);
  throw new Failure(response.status, response.status === 404 ? NO_ACCESS : answer.detail, answer.now);
}

/** Sends the outbox in order, then asks for more targets: one request at a time, so answers never cross. */
export class Sync {
  /** Why the last round failed, if it did. */
  failure = null;
  #running = false;
  #again = false;
  #timer;

  constructor({ onChange, onSaved = () => {}, refill = () => {} }) {
    Object.assign(this, { onChange, onSaved, refill });
    addEventListener("online", () => this.run());
    document.addEventListener("visibilitychange", () => this.run());
  }

  async run() {
    this.#again = true;
    if (this.#running) return;
    this.#running = true;
    clearTimeout(this.#timer);
    while (this.#again) {
      this.#again = false;
      this.failure = await this.#round().then(() => null, (failure) => failure);
      this.onChange();
    }
    this.#running = false;
    this.#timer = setTimeout(() => this.run(), RETRY_MS);
  }

  async #round() {
    // A refused save holds up the later ones of its own target, which build on it, and no others.
    const heldUp = new Set();
    for (const { key } of outbox.all()) {
      // Another tab may have sent it meanwhile.
      const save = outbox.get(key);
      if (!save || heldUp.has(save.url)) continue;
      if (save.refusal || !(await this.#send(save))) heldUp.add(save.url);
    }
    if (!document.hidden) await this.refill();
  }

  /** Says whether the server took it. */
  async #send(save) {
    const { url, key, saw, scale, changes, extra } = save;
    let receipt;
    try {
      receipt = await request(url, { key, saw, scale, ...changes, ...extra }, "PUT");
    } catch (failure) {
      if (!failure.isRefusal) throw failure;
      if (outbox.get(key)) outbox.put({ ...save, refusal: { cause: failure.message, now: failure.now } });
      return false;
    }
    outbox.remove(key);
    this.onSaved(save, receipt);
    return true;
  }
}
