export const LEVELS = ["normal", "aggressive", "ultra"] as const;
export type Level = (typeof LEVELS)[number];

/** Each level does all that the ones before it do. */
export const levelsUpTo = (level: Level): Level[] => LEVELS.slice(0, LEVELS.indexOf(level) + 1);
