// Talking to the review's server. The review page and a generator's panel both use this.

class ReviewClient {
  #queue = Promise.resolve();

  constructor(address, whenEnded) {
    this.address = address;
    this.whenEnded = whenEnded;
  }

  // Tasks run one at a time, in the order in which they were asked for.
  inTurn(task) {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  async fetch(path, body) {
    const request = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(new URL(path, this.address), request).catch(() => null);
    if (!response || response.status === 403) throw new Error(this.whenEnded);
    if (response.ok) return response;
    throw new Error((await response.json().catch(() => ({ error: "linkcbr failed. Its terminal says why." }))).error);
  }

  async ask(path, body) {
    return (await this.fetch(path, body)).json();
  }
}

// One gesture decides once, so the second click of a double click does nothing.
const isRepeatedClick = (event) => event.detail > 1;
