// Answers wait here, and in localStorage, until the server has taken them. They leave one at a
// time and in order. Sending one twice does no harm, so any failure is simply tried again.

const TIMEOUT_MS = 8000;
const MAX_PAUSE_MS = 8000;

export class Outbox {
  items = [];
  failures = 0;
  #sending = false;
  #timer;

  // `extra()` gives more fields to post, and `onChange(reply)` hears of each reply or failure.
  constructor(url, name, extra, onChange) {
    Object.assign(this, { url, extra, onChange, prefix: `outbox:${name}:` });
    withStorage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.prefix));
      this.items = keys.sort().map((key) => JSON.parse(storage[key]));
    });
    addEventListener("online", () => this.send());
  }

  // A key for each item, so that two tabs cannot overwrite each other's.
  add(item) {
    const time = Math.max(Date.now(), (this.items.at(-1)?.time ?? 0) + 1);
    this.items.push({ ...item, time });
    withStorage((storage) => storage.setItem(this.prefix + time, JSON.stringify({ ...item, time })));
    this.send();
  }

  async send() {
    if (this.#sending || !this.items.length) return;
    clearTimeout(this.#timer);
    this.#sending = true;
    const reply = await this.#post(this.items[0]).catch(() => null);
    this.#sending = false;
    this.failures = reply ? 0 : this.failures + 1;
    // An answer to a closed survey or a revoked link stays stored, in case either comes back.
    if (reply && !reply.halted) {
      const { time } = this.items.shift();
      withStorage((storage) => storage.removeItem(this.prefix + time));
    }
    this.onChange(reply);
    if (!reply) {
      const pause = Math.min(250 * 2 ** this.failures, MAX_PAUSE_MS);
      this.#timer = setTimeout(() => this.send(), pause);
    } else if (!reply.halted) this.send();
  }

  async #post({ ticket, verdict, time }) {
    const own = Object.entries({ ticket, verdict, age: Date.now() - time });
    const response = await fetch(this.url, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams([...own, ...this.extra()]),
      signal: AbortSignal.timeout?.(TIMEOUT_MS),
    });
    // A Wi-Fi sign-in page or a proxy's error is not JSON, and so counts as a failure.
    const reply = await response.json();
    if (!response.ok && !reply.refused) return null;
    return { ...reply, halted: !response.ok && response.status !== 400 };
  }
}

function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    // Storage is blocked or full. The answers still wait in memory.
  }
}
