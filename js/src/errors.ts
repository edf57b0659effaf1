/** What went wrong, for programs to test. Later versions may add codes. */
export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'UNSUPPORTED_DTYPE'
  | 'SHAPE_MISMATCH'
  | 'INDEX_OUT_OF_RANGE'
  | 'OVERLAP'
  | 'WORKSPACE_TOO_SMALL'
  | 'OUT_OF_MEMORY'
  | 'DISPOSED'
  | 'BAD_FILE'
  | 'LOAD_FAILED'
  | 'MISSING_OPERATOR'
  | 'BUSY'
  | 'ABORTED'
  | 'SINGULAR_MATRIX'
  | 'NOT_POSITIVE_DEFINITE'
  | 'NO_CONVERGENCE';

/** Every failure. The operator that failed wrote nothing, and the runtime stays usable. */
export class OplaneError extends Error {
  /** @internal See Tensor. */
  static override get name(): string {
    return 'OplaneError';
  }

  override readonly name = 'OplaneError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
