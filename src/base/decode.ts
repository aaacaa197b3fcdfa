export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "utf-32le" | "utf-32be";

/** How much of a file decides whether it is text. */
const SAMPLE_BYTES = 8192;

const strictUtf8 = new TextDecoder("utf-8", { fatal: true });

function markedEncoding([a, b, c, d]: Uint8Array): Encoding | undefined {
  if (a === 0xff && b === 0xfe) return c === 0 && d === 0 ? "utf-32le" : "utf-16le";
  if (a === 0xfe && b === 0xff) return "utf-16be";
  if (a === 0 && b === 0 && c === 0xfe && d === 0xff) return "utf-32be";
  return undefined;
}

/** Without a mark, UTF-16 shows as mostly ASCII with every other byte zero. */
function unmarkedUtf16(sample: Uint8Array): Encoding | undefined {
  const pairs = sample.length >> 1;
  let little = 0;
  let big = 0;
  for (let i = 0; i < pairs * 2; i += 2) {
    const [first, second] = [sample[i] as number, sample[i + 1] as number];
    if (first === 0 && second === 0) return undefined;
    if (second === 0 && isAsciiText(first)) little++;
    if (first === 0 && isAsciiText(second)) big++;
  }
  if (pairs < 2) return undefined;
  if (little > pairs * 0.7) return "utf-16le";
  return big > pairs * 0.7 ? "utf-16be" : undefined;
}

const isAsciiText = (byte: number): boolean => (byte >= 32 && byte < 127) || (byte >= 9 && byte <= 13) || byte === 27;

function controlBytes(sample: Uint8Array): number {
  let count = 0;
  for (let i = 0; i < sample.length; i++) {
    const byte = sample[i] as number;
    if (byte < 32 && !isAsciiText(byte)) count++;
  }
  return count;
}

/** The Unicode form that the first bytes suggest, or undefined for binary data. */
export function sniffEncoding(bytes: Uint8Array): Encoding | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const marked = markedEncoding(sample.subarray(0, 4));
  if (marked) return marked;
  const controls = controlBytes(sample);
  // Source may hold the odd NUL or escape in a string; compressed data is one tenth control bytes.
  if (controls === 0 || controls < sample.length / 32 || (controls < 4 && !sample.includes(0))) return "utf-8";
  return unmarkedUtf16(sample);
}

function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let at = 4; at + 4 <= bytes.length; at += 4) {
    const point = view.getUint32(at, littleEndian);
    text += String.fromCodePoint(point > 0x10ffff ? 0xfffd : point);
  }
  return text;
}

/** UTF-8 with a stray byte stays UTF-8; a file with no more good sequences than bad ones is Windows-1252. */
function decodeBytes(bytes: Uint8Array): string {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    const lenient = new TextDecoder().decode(bytes);
    let balance = 0;
    for (let i = 0; i < lenient.length; i++) {
      const unit = lenient.charCodeAt(i);
      if (unit > 127) balance += unit === 0xfffd ? -1 : 1;
    }
    const marked = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    return marked || balance > 0 ? lenient : new TextDecoder("windows-1252").decode(bytes);
  }
}

function decodeAs(encoding: Encoding, bytes: Uint8Array): string {
  if (encoding === "utf-8") return decodeBytes(bytes);
  if (encoding === "utf-32le" || encoding === "utf-32be") return decodeUtf32(bytes, encoding === "utf-32le");
  return new TextDecoder(encoding as "utf-16").decode(bytes);
}

/** A lone CR ends a line only in a file without LF, so that line numbers agree with git's and grep's. */
function withUnixLineEnds(text: string): string {
  if (!text.includes("\r")) return text;
  return text.includes("\n") ? text.replace(/\r{1,2}\n/g, "\n") : text.replaceAll("\r", "\n");
}

/** The text of a file however it was saved, without a byte order mark and with `\n` line ends; undefined if binary. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const encoding = sniffEncoding(bytes);
  return encoding && withUnixLineEnds(decodeAs(encoding, bytes));
}

export function countLines(text: string): number {
  let lines = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}
