// Lists a zip archive. fflate's own reader copies each member, and trusts its sizes and offsets.
import { badFile, latin1, quote, utf8, viewOf, wrongFormat } from './input.ts';

export interface Member {
  name: string;
  /** Its bytes within the archive. */
  packed: Uint8Array;
  deflated: boolean;
  size: number;
  crc: number;
  /** Why it cannot be unpacked, or named. */
  problem?: string;
}

interface RecordKind {
  name: string;
  signature: number;
  size: number;
}

const LOCAL: RecordKind = { name: 'member header', signature: 0x04034b50, size: 30 };
const ENTRY: RecordKind = { name: 'directory entry', signature: 0x02014b50, size: 46 };
const END: RecordKind = { name: 'end record', signature: 0x06054b50, size: 22 };
const END64: RecordKind = { name: 'zip64 end record', signature: 0x06064b50, size: 56 };
const LOCATOR: RecordKind = { name: 'zip64 locator', signature: 0x07064b50, size: 20 };

const LONGEST_COMMENT = 0xffff;
const ZIP64_FIELD = 1;
const SEE_ZIP64 = 0xffffffff;
const ENCRYPTED = 1;
const STORED = 0;
const DEFLATED = 8;
const OTHER_METHODS: Record<number, string> = {
  9: 'Deflate64',
  12: 'bzip2',
  14: 'LZMA',
  93: 'Zstandard',
  95: 'XZ',
};
// Deflate's best is 258 bytes from two bits.
const BEST_RATIO = 1032;

class Archive {
  readonly bytes: Uint8Array;
  private readonly view: DataView;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }

  u16 = (at: number) => this.view.getUint16(at, true);
  u32 = (at: number) => this.view.getUint32(at, true);
  /** Rounds past 2^53, where no size or offset passes its check. */
  u64 = (at: number) => Number(this.view.getBigUint64(at, true));

  has({ signature, size }: RecordKind, at: number): boolean {
    return at >= 0 && at + size <= this.bytes.length && this.u32(at) === signature;
  }

  expect(kind: RecordKind, at: number): void {
    if (!this.has(kind, at)) badFile(`the archive is damaged: no ${kind.name} at byte ${at}`);
  }
}

function findDirectory(zip: Archive): { start: number; end: number; count: number } {
  const { bytes, u16, u32, u64 } = zip;
  const last = bytes.length - END.size;
  for (let at = last; at >= Math.max(0, last - LONGEST_COMMENT); at--) {
    if (!zip.has(END, at) || at + u16(at + 20) > last) continue;
    const locator = at - LOCATOR.size;
    if (!zip.has(LOCATOR, locator)) return { start: u32(at + 16), end: at, count: u16(at + 10) };
    const end = u64(locator + 8);
    zip.expect(END64, end);
    return { start: u64(end + 48), end, count: u64(end + 32) };
  }
  if (bytes.length > 0 && 'PK\x03\x04'.startsWith(String.fromCharCode(...bytes.subarray(0, 4)))) {
    badFile('the archive is truncated: the directory at its end is missing');
  }
  wrongFormat('the file', bytes, 'is not in the .npz format: it is no zip archive');
}

/** Replaces those of an entry's sizes and offset that its extra fields, `at` to `end`, hold. */
function widen(zip: Archive, what: string, values: number[], at: number, end: number): number[] {
  while (at + 4 <= end && zip.u16(at) !== ZIP64_FIELD) at += 4 + zip.u16(at + 2);
  let next = at + 4;
  return values.map((value) => {
    if (value !== SEE_ZIP64) return value;
    next += 8;
    if (next > end) badFile(`${what} is damaged: its zip64 sizes are missing`);
    return zip.u64(next - 8);
  });
}

/** Why a member with these flags and this compression method cannot be unpacked, if it cannot. */
function obstacle(flags: number, method: number): string | undefined {
  if (flags & ENCRYPTED) return 'is encrypted';
  if (method === STORED || method === DEFLATED) return undefined;
  const known = OTHER_METHODS[method] ? ` (${OTHER_METHODS[method]})` : '';
  return `uses compression method ${method}${known}; expected stored (0) or deflated (8)`;
}

/** The member of the entry at `at`, the bytes that it spans, and where the next entry starts. */
function readEntry(zip: Archive, at: number) {
  const { bytes, u16, u32 } = zip;
  zip.expect(ENTRY, at);
  const extra = at + ENTRY.size + u16(at + 28);
  const comment = extra + u16(at + 30);
  if (comment > bytes.length) badFile('the archive is truncated within its directory');
  const spelling = bytes.subarray(at + ENTRY.size, extra);
  const decoded = utf8(spelling);
  // Unlike replacement characters, Latin-1 keeps different names apart.
  const name = decoded ?? latin1(spelling);
  const what = quote(name);

  const unpacking = obstacle(u16(at + 8), u16(at + 10));
  const deflated = u16(at + 10) === DEFLATED;
  const narrow = [u32(at + 24), u32(at + 20), u32(at + 42)];
  const [size, packedSize, start] = widen(zip, what, narrow, extra, comment);
  if (!unpacking && (deflated ? size > packedSize * BEST_RATIO : size !== packedSize)) {
    badFile(`${what} claims a size of ${size} bytes, which its ${packedSize} cannot unpack to`);
  }

  zip.expect(LOCAL, start);
  const localName = bytes.subarray(start + LOCAL.size, start + LOCAL.size + u16(start + 26));
  if (localName.length !== spelling.length || localName.some((byte, i) => byte !== spelling[i])) {
    badFile(`${what} is damaged, or overlaps another member: its header has another name`);
  }
  // Otherwise a flipped bit would pass for a member that is merely of an odd kind.
  if (unpacking && unpacking !== obstacle(u16(start + 6), u16(start + 8))) {
    badFile(`${what} is damaged: its header and the directory disagree on how it is packed`);
  }
  const data = start + LOCAL.size + localName.length + u16(start + 28);
  const end = data + packedSize;
  const fault = unpacking ?? (decoded === undefined ? 'has a name that is not valid UTF-8' : '');
  const member: Member = {
    name,
    packed: bytes.subarray(data, end),
    deflated,
    size,
    crc: u32(at + 16),
    problem: fault ? `${what} ${fault}` : undefined,
  };
  return { member, start, end, next: comment + u16(at + 32) };
}

/** The members of an archive, which are checked to lie within it and apart from each other. */
export function listMembers(bytes: Uint8Array): Member[] {
  const zip = new Archive(bytes);
  const directory = findDirectory(zip);
  const entries = [];
  let at = directory.start;
  while (at < directory.end) {
    const entry = readEntry(zip, at);
    entries.push(entry);
    at = entry.next;
  }
  if (at !== directory.end || entries.length !== directory.count) {
    badFile(`the archive is damaged: its directory does not hold ${directory.count} whole entries`);
  }

  const inOrder = [...entries].sort((a, b) => a.start - b.start);
  for (const [i, { member, end }] of inOrder.entries()) {
    const after = inOrder.at(i + 1);
    if (end <= (after ?? directory).start) continue;
    badFile(`${quote(member.name)} overlaps ${after ? quote(after.member.name) : 'the directory'}`);
  }
  return entries.map(({ member }) => member);
}
