const PAUSES_MILLISECONDS = [250, 1000, 4000];

/** Runs `request` again while a server says that it is busy. `pauseFor` may lengthen the pause, or refuse with undefined. */
export async function withRetries<T>(
  request: () => Promise<T>,
  pauseFor: (error: unknown) => number | undefined,
): Promise<T> {
  for (const least of PAUSES_MILLISECONDS) {
    try {
      return await request();
    } catch (error) {
      const asked = pauseFor(error);
      if (asked === undefined) throw error;
      await Bun.sleep(Math.max(least, asked));
    }
  }
  return request();
}

export const BUSY_STATUSES: readonly unknown[] = [429, 502, 503, 504];
