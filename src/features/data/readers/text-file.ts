import { closeSync, constants, openSync, readSync } from "node:fs";
import { analyse } from "chardet";
import { decodeText, sniffEncoding } from "../../../base/decode.ts";
import { UserError } from "../../../base/errors.ts";

const CHUNK_BYTES = 256 * 1024;
const OTHER_SCRIPTS = /^(?:windows-125[1356]|koi8-r|shift_jis|euc-jp|euc-kr|gb18030|big5)$/;
const SURE_CONFIDENCE = 30;

/** Each chunk is overwritten by the next. */
export function* byteChunks(path: string): Generator<Uint8Array> {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const buffer = new Uint8Array(CHUNK_BYTES);
    for (let count = readSync(descriptor, buffer); count > 0; count = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, count);
    }
  } finally {
    closeSync(descriptor);
  }
}

function decoderFor(encoding: string, fatal = false): TextDecoder | undefined {
  try {
    return new TextDecoder(encoding as "utf-8", { fatal });
  } catch {
    return undefined;
  }
}

/** The first chunk that is not UTF-8. */
function firstLegacyChunk(path: string): Uint8Array | undefined {
  const strict = new TextDecoder("utf-8", { fatal: true });
  for (const chunk of byteChunks(path)) {
    try {
      strict.decode(chunk, { stream: true });
    } catch {
      return chunk;
    }
  }
  return undefined;
}

/** Western text has an accent here and there. In other scripts such bytes come in runs, and statistics can tell which. */
function guessLegacyEncoding(sample: Uint8Array): string {
  const lenient = new TextDecoder().decode(sample);
  const bad = lenient.split("\ufffd").length - 1;
  if ((lenient.match(/[^\0-\x7f]/g)?.length ?? 0) > 3 * bad) return "utf-8";
  const bytes = Buffer.from(sample).toString("latin1");
  const high = bytes.match(/[\x80-\xff]/g)?.length ?? 0;
  const inRuns = bytes.match(/[\x80-\xff]{3,}/g)?.join("").length ?? 0;
  if (inRuns < high / 3) return "windows-1252";
  const words = Buffer.from(bytes.match(/[\x80-\xff][\x40-\xff]*/g)?.join(" ") ?? "", "latin1");
  const guesses = analyse(words).map(({ name, confidence }) => ({ name: name.toLowerCase(), confidence }));
  const fits = guesses.filter(
    ({ name }) => OTHER_SCRIPTS.test(name) && !decoderFor(name)?.decode(words).includes("\ufffd"),
  );
  // A short text says little, and then the commonest of these is the best bet.
  const isSure = (fits[0]?.confidence ?? 0) >= SURE_CONFIDENCE || !fits[0]?.name.startsWith("windows");
  return (isSure ? fits[0]?.name : undefined) ?? "windows-1251";
}

export interface TextFile {
  chunks(): Iterable<string>;
  notes: Set<string>;
  warnings: Set<string>;
}

export function openText(path: string, hinted?: string): TextFile {
  const [head = new Uint8Array()] = byteChunks(path);
  const unicode = sniffEncoding(head);
  if (!unicode) throw new UserError("it holds binary data, not text");
  if (hinted && !decoderFor(hinted)) throw new UserError(`dataHints names an unknown encoding, ${hinted}`);
  const legacy = !hinted && unicode === "utf-8" ? firstLegacyChunk(path) : undefined;
  const encoding = hinted ?? (legacy ? guessLegacyEncoding(legacy) : unicode);
  const warnings = new Set<string>();
  if (legacy && encoding === "utf-8") warnings.add("Some bytes are not UTF-8, and show as \ufffd.");
  else if (legacy)
    warnings.add(
      `The file is not UTF-8, and was read as ${encoding}. If letters look wrong, set encoding in dataHints.`,
    );

  function* chunks(): Generator<string> {
    const decoder = decoderFor(encoding);
    if (decoder) {
      for (const chunk of byteChunks(path)) yield decoder.decode(chunk, { stream: true });
      yield decoder.decode();
      return;
    }
    // UTF-32, which TextDecoder lacks. Every chunk needs the byte order mark.
    let skip = 4;
    for (const chunk of byteChunks(path)) {
      yield decodeText(Buffer.concat([head.subarray(0, 4), chunk.subarray(skip)])) ?? "";
      skip = 0;
    }
  }
  return { chunks, warnings, notes: new Set([`Encoding: ${encoding}.`]) };
}
