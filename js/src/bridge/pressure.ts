// Makes the garbage collector feel the memory behind handles.
//
// A handle is a few dozen bytes to the collector, which therefore sees no reason to run. It does
// count array buffers. So when the memory of handles that outlive their task grows, a buffer of that
// size is made. It is never touched, and so takes only address space, until the collection it causes.

const SMALLEST_BALLAST = 2 ** 20;
const LARGEST_BALLAST = 2 ** 30;
/** With less room than this left, growth counts for more, so that a collection comes in time. */
const AMPLE_ROOM = 2 ** 32;

export class Pressure {
  private readonly limit: number;
  /** The bytes in use up to which the collector has been told. */
  private level = 0;
  private lastUsed = 0;
  private mostHandles = 0;

  constructor(limit: number) {
    this.limit = limit;
  }

  /** The buffer to leave to the collector now that `used` bytes are in use, if one is due. */
  ballastFor(used: number, handles: number): ArrayBuffer | undefined {
    // A program is not charged again for a peak that it had, unless its handles are piling up.
    if (handles > this.mostHandles) this.level = Math.min(this.level, this.lastUsed);
    this.mostHandles = Math.max(this.mostHandles, handles);
    this.lastUsed = used;
    const weight = (used - this.level) * Math.max(AMPLE_ROOM / Math.max(this.limit - used, 1), 1);
    if (weight < SMALLEST_BALLAST) return undefined;
    this.level = used;
    try {
      return new ArrayBuffer(Math.min(weight, LARGEST_BALLAST));
    } catch {
      // An engine collects before it refuses, which is all that was wanted.
      return undefined;
    }
  }

  /** After the collector has released something. */
  lowerTo(used: number, handles: number): void {
    this.level = Math.min(this.level, used);
    this.mostHandles = handles;
  }
}
