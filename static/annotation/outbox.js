/** Work that the server has not acknowledged. It lives in the browser's storage, shared by all tabs. */
export class Outbox {
  constructor(prefix) {
    this.prefix = `${prefix}:`;
  }

  get(id) {
    return JSON.parse(localStorage.getItem(this.prefix + id));
  }

  put(id, value) {
    localStorage.setItem(this.prefix + id, JSON.stringify(value));
  }

  remove(id) {
    localStorage.removeItem(this.prefix + id);
  }

  idOf(key) {
    return key?.startsWith(this.prefix) ? Number(key.slice(this.prefix.length)) : null;
  }

  ids() {
    return Object.keys(localStorage).map((key) => this.idOf(key)).filter(Boolean).sort((a, b) => a - b);
  }
}
