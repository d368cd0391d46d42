import { api } from "../../api.js";

const PATIENCE_MS = 20000;

export class Failure extends Error {
  /** `status` is 0 where the server did not answer. */
  constructor(status, answer = {}) {
    super(answer.detail);
    Object.assign(this, { status, answer });
  }

  /** The same request would only fail again. */
  get isRefusal() {
    return [400, 403, 404, 409, 413].includes(this.status);
  }
}

/** The JSON answer, or else it throws a `Failure`. */
export async function request(url, body, method) {
  const call = api(url, body, method).then(async (response) => [response, response.status === 204 ? {} : await response.json()]);
  const silence = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS));
  const [response, answer] = await Promise.race([call, silence]).catch(() => []);
  if (!response?.ok) throw new Failure(response?.status ?? 0, answer);
  return answer;
}
