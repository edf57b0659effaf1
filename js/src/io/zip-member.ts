import { Inflate } from 'fflate/browser';
import { crc32 } from './crc32.ts';
import { badFile, quote } from './input.ts';
import type { Member } from './zip-directory.ts';

// A step inflates to at most 17 MB. The first is short, since often only a header is wanted.
const FIRST_STEP = 256;
const LONGEST_STEP = 2 ** 14;
// Four times deflate's longest stored block. fflate hoards, and recopies, input that it cannot use.
const LONGEST_SILENCE = 2 ** 18;

/** Unpacks a member of a zip archive piece by piece, so that it is never held whole. */
export class MemberReader {
  private readonly member: Member;
  private readonly inflater: Inflate | undefined;
  /** Unpacked, and not read yet. */
  private ready: Uint8Array;
  private consumed = 0;
  private crc = 0;

  constructor(member: Member) {
    this.member = member;
    this.ready = member.deflated ? new Uint8Array(0) : member.packed;
    this.inflater = member.deflated ? new Inflate((piece) => (this.ready = piece)) : undefined;
  }

  /** Fills `target` with the next bytes, and returns it. */
  read(target: Uint8Array): Uint8Array {
    for (let at = 0; at < target.length;) {
      if (!this.refill()) this.fail(`it unpacks to less than its ${this.member.size} bytes`);
      const piece = this.ready.subarray(0, target.length - at);
      target.set(piece, at);
      this.crc = crc32(piece, this.crc);
      this.ready = this.ready.subarray(piece.length);
      at += piece.length;
    }
    return target;
  }

  /** Checks that what was read is all of it, and intact. */
  finish(): void {
    if (this.refill()) this.fail(`it unpacks to more than its ${this.member.size} bytes`);
    if (this.crc !== this.member.crc) this.fail('its checksum does not match');
  }

  /** Checks a member whose bytes are not wanted. */
  static verify(member: Member): void {
    const reader = new MemberReader(member);
    const scratch = new Uint8Array(Math.min(member.size, LONGEST_STEP));
    for (let left = member.size; left > 0; left -= scratch.length) {
      reader.read(scratch.subarray(0, left));
    }
    reader.finish();
  }

  /** Whether there are more bytes. */
  private refill(): boolean {
    const { packed } = this.member;
    const start = this.consumed;
    while (this.inflater && this.ready.length === 0 && this.consumed < packed.length) {
      if (this.consumed - start > LONGEST_SILENCE) this.fail('its deflate stream has ended early');
      const step = Math.min(FIRST_STEP + this.consumed, LONGEST_STEP);
      const input = packed.subarray(this.consumed, (this.consumed += step));
      try {
        this.inflater.push(input, this.consumed >= packed.length);
      } catch (cause) {
        this.fail(`its deflate stream is invalid (${(cause as Error).message})`, cause);
      }
    }
    return this.ready.length > 0;
  }

  private fail(problem: string, cause?: unknown): never {
    badFile(`${quote(this.member.name)} is damaged: ${problem}`, cause);
  }
}
