export type DateOrder = "dmy" | "mdy";

/** A date as typed, in ISO 8601 for each order under which it exists. */
export interface TypedDate {
  dmy: string | undefined;
  mdy: string | undefined;
  /** The century is a guess. */
  hasShortYear: boolean;
}

const MONTHS = [
  "january",
  "february",
  "march",
  "april",
  "may",
  "june",
  "july",
  "august",
  "september",
  "october",
  "november",
  "december",
];
const TIME =
  /(?:T|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?([AP]M)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.]|[年년] ?)(\d{1,2})(?:[-/.]|[月월] ?)(\d{1,2})[日일]?$/;
const YEAR_LAST = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/;
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th|\.)?`;
const MONTH = String.raw`(?<month>[a-z]{3,9})\.?`;
const NAMED = [`${DAY}[ -]${MONTH}`, `${MONTH} ${DAY}`].map(
  (start) => new RegExp(String.raw`^(?:[a-z]{3,9},? )?${start},?[ -](?<year>\d{4}|\d\d)$`, "i"),
);

const two = (value: number | string): string => String(value).padStart(2, "0");

function dayOf(typedYear: string, month: number, day: number): string | undefined {
  // The pivot of POSIX.
  const year = typedYear.length === 4 ? Number(typedYear) : Number(typedYear) + (Number(typedYear) < 69 ? 2000 : 1900);
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const length = month === 2 ? 28 + Number(isLeap) : 30 + ((month + (month >> 3)) & 1);
  if (month < 1 || month > 12 || day < 1 || day > length) return undefined;
  return `${String(year).padStart(4, "0")}-${two(month)}-${two(day)}`;
}

/** A time with an offset is moved to UTC, so that times compare as text. */
function withTime(day: string | undefined, time: RegExpExecArray | null): string | undefined {
  if (!day || !time) return day;
  const [, typedHour, minute = "", second = "00", fraction = "", half, zone] = time;
  const hour = half ? (Number(typedHour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(typedHour);
  if (hour > 23 || Number(minute) > 59 || Number(second) > 59) return undefined;
  const local = `${day}T${two(hour)}:${minute}:${second}`;
  const rest = `.${fraction}`.replace(/\.?0*$/, "");
  if (!zone) return local + rest;
  if (!/\d/.test(zone)) return `${local}${rest}Z`;
  const moment = new Date(`${local}${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}`);
  return Number.isNaN(moment.getTime()) ? undefined : `${moment.toISOString().slice(0, 19)}${rest}Z`;
}

export function readDate(typed: string): TypedDate | undefined {
  if (typed.length < 6 || typed.length > 60) return undefined;
  const time = typed.includes(":") ? TIME.exec(typed) : null;
  const text = time ? typed.slice(0, time.index) : typed;
  const result = (year: string, dmy: string | undefined, mdy: string | undefined): TypedDate | undefined => {
    const first = withTime(dmy, time);
    const second = mdy === dmy ? first : withTime(mdy, time);
    return first || second ? { dmy: first, mdy: second, hasShortYear: year.length === 2 } : undefined;
  };
  const certain = (year: string, month: number, day: number): TypedDate | undefined => {
    const iso = dayOf(year, month, day);
    return result(year, iso, iso);
  };

  const iso = YEAR_FIRST.exec(text);
  if (iso) return certain(iso[1] as string, Number(iso[2]), Number(iso[3]));
  const [, first, mark, second, year] = YEAR_LAST.exec(text) ?? [];
  if (year) {
    // 1.2.10 is a version. With points, the day comes first everywhere.
    if (mark === ".") return text.length < 8 ? undefined : certain(year, Number(second), Number(first));
    return result(year, dayOf(year, Number(second), Number(first)), dayOf(year, Number(first), Number(second)));
  }
  const named = /\d\d$/.test(text) ? (NAMED[0]?.exec(text) ?? NAMED[1]?.exec(text))?.groups : undefined;
  if (!named) return undefined;
  const month = MONTHS.findIndex((name) => name.startsWith((named.month as string).toLowerCase())) + 1;
  return certain(named.year as string, month, Number(named.day));
}
