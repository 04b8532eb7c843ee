// The limit of --max-evictions.
const MINUTE = 60_000;

/** At most so many in any minute. */
export class RateLimit {
  private readonly perMinute: number;
  private times: number[];

  constructor(perMinute: number, earlier: number[]) {
    this.perMinute = perMinute;
    this.times = earlier.toSorted((a, b) => a - b);
  }

  get nextAllowedAt(): number {
    return (this.times.at(-this.perMinute) ?? -Infinity) + MINUTE;
  }

  /** Gives a function that takes it back. */
  take(now: number): () => void {
    this.times = [...this.times.filter((time) => time > now - MINUTE), now];
    return () => {
      // It may have aged out meanwhile.
      const position = this.times.lastIndexOf(now);
      if (position !== -1) this.times.splice(position, 1);
    };
  }
}
