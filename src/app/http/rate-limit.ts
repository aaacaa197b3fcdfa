const MINUTE_MS = 60_000;

/** A token bucket for each client, which holds a minute's requests. */
export class RateLimit {
  /** When each bucket will be full again, oldest use first. */
  private readonly fullAt = new Map<string, number>();

  constructor(private readonly perMinute: number) {}

  /** Counts a request. Returns 0 if it may go ahead, else the seconds to wait. */
  take(client: string): number {
    const now = performance.now();
    for (const [other, at] of this.fullAt) {
      if (at > now) break;
      this.fullAt.delete(other);
    }
    const debt = Math.max(0, (this.fullAt.get(client) ?? 0) - now) + MINUTE_MS / this.perMinute;
    if (debt > MINUTE_MS) return Math.ceil((debt - MINUTE_MS) / 1000);
    this.fullAt.delete(client);
    this.fullAt.set(client, now + debt);
    return 0;
  }
}
