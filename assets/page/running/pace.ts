/**
 * Lets Run all show its results a few times a second. Each change to the page costs the browser
 * time in proportion to the page's length, so showing them one by one would cost its square.
 */

const INTERVAL_MS = 200;

export class Pace {
  #waiting: (() => void)[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Resolves at the next moment for showing results. */
  next(): Promise<void> {
    this.#timer ??= setTimeout(() => this.now(), INTERVAL_MS);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  now(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
