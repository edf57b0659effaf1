const { createRuntime } = require('oplane');
const {
  FACTORISED,
  KINDS,
  SINGULAR_KINDS,
  adjoint,
  matrixOf,
  noise,
  residual,
  size,
  skewness,
  times,
  wide,
} = require('../support/matrices');
const { ENGINE_PLATFORMS, expectRefusal } = require('../support/runtime');

// In units of n ε. LAPACK's own tests allow 30.
const BOUND = 5;
const ALL_KINDS = Object.keys({ ...KINDS, ...SINGULAR_KINDS });
const SQUARE = [1, 2, 3, 4, 5, 12].map((n) => [n, n]);
const OBLONG = [
  [1, 4],
  [4, 1],
  [7, 3],
  [3, 7],
  [45, 9],
];
// Around a panel, the least rows that are reflected in blocks, and the strips of tasks.
const BLOCKED = [31, 32, 33, 39, 41, 64, 65, 73, 129].map((n) => [n, n]);
const BLOCKED_OBLONG = [
  [33, 100],
  [100, 33],
  [260, 70],
  [41, 257],
];

const isZero = (x) => (x.countNonzero().toNumber() === 0 ? 0 : Infinity);
const descends = (x) => isZero(x.index('1:').gt(x.index(':-1')));
const hermitian = (a) => a.mul(0.5).add(adjoint(a).mul(0.5));

function solved(a, x, other) {
  // Scaled first, since the sizes of a huge matrix and its tiny solution are far apart.
  return residual(a, times(a, x), other, size(a) * size(x));
}

/** Each gives residuals, and says whether it takes `oblong` and `singular` matrices. */
const CHECKS = {
  qr: {
    oblong: true,
    singular: true,
    of(op, a) {
      return ['reduced', 'complete'].flatMap((mode) => {
        const { Q, R } = a.qr({ mode });
        return [residual(a, times(Q, R), a), skewness(op, a, Q), isZero(R.tril({ diagonal: -1 }))];
      });
    },
  },
  lu: {
    oblong: true,
    singular: true,
    of(op, a) {
      const { P, L, U } = a.lu();
      return [
        residual(a, times(P, L, U), a),
        skewness(op, a, P),
        isZero(L.abs().gt(Math.SQRT2)),
        isZero(U.tril({ diagonal: -1 })),
      ];
    },
  },
  svd: {
    oblong: true,
    singular: true,
    of(op, a) {
      return [false, true].flatMap((fullMatrices) => {
        const { U, S, Vh } = a.svd({ fullMatrices });
        const k = S.shape[0];
        const product = times(wide(U.narrow(1, 0, k)).mul(S), Vh.narrow(0, 0, k));
        return [
          residual(a, product, a),
          skewness(op, a, U),
          skewness(op, a, adjoint(Vh)),
          descends(S),
          isZero(S.lt(0)),
          residual(a, a.svdvals(), S),
        ];
      });
    },
  },
  eigh: {
    singular: true,
    of(op, general) {
      const a = hermitian(general);
      const { eigenvalues, eigenvectors } = a.tril().eigh();
      return [
        residual(a, times(a, eigenvectors), wide(eigenvectors).mul(eigenvalues)),
        skewness(op, a, eigenvectors),
        descends(eigenvalues.neg()),
        residual(a, a.triu().eigvalsh({ UPLO: 'U' }), eigenvalues),
      ];
    },
  },
  eig: {
    singular: true,
    of(op, a) {
      const { eigenvalues, eigenvectors } = a.eig();
      return [
        residual(a, times(a, eigenvectors), wide(eigenvectors).mul(eigenvalues)),
        residual(a, wide(eigenvectors).norm({ dim: 0 }), 1, 1),
        residual(a, wide(eigenvalues).sum(), wide(a).trace()),
        residual(a, a.eigvals(), eigenvalues),
      ];
    },
  },
  cholesky: {
    of(op, general) {
      const shift = op.eye(general.shape[0], { dtype: general.dtype }).mul(1.01 * size(general));
      const a = hermitian(general).add(shift);
      const [L, U] = [a.tril().cholesky(), a.triu().cholesky({ upper: true })];
      const other = noise(op, [a.shape[0], 3], a.dtype);
      return [
        residual(a, times(L, adjoint(L)), a),
        residual(a, times(adjoint(U), U), a),
        solved(a, other.choleskySolve(L), other),
      ];
    },
  },
  solve: {
    of(op, a) {
      const other = noise(op, [a.shape[0], a.shape[0] + 3], a.dtype);
      const { LU, pivots } = a.luFactor();
      return [
        solved(a, a.solve(other), other),
        solved(a, a.solve(other.index(':, :1')), other.index(':, :1')),
        solved(a, a.inv(), op.eye(a.shape[0])),
        solved(adjoint(a), LU.luSolve(pivots, other, { adjoint: true }), other),
      ];
    },
  },
};

describe.each(ENGINE_PLATFORMS)('on %s', (platform) => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ platform });
  });

  function expectSmallResiduals(check, kinds, shapes, dtype) {
    const failures = kinds.flatMap((kind) =>
      shapes.flatMap((shape) => {
        const found = op.scope(() => check.of(op, matrixOf(op, kind, shape, dtype)));
        return found.every((each) => each <= BOUND)
          ? []
          : [`${kind} [${shape}]: ${found.map((x) => x.toPrecision(2))}`];
      }),
    );
    expect(failures).toEqual([]);
  }

  describe.each(Object.entries(CHECKS))('%s', (_, check) => {
    const kinds = check.singular ? ALL_KINDS : Object.keys(KINDS);

    test.each(FACTORISED)('of small and hard %s matrices', (dtype) => {
      expectSmallResiduals(check, kinds, [...SQUARE, ...(check.oblong ? OBLONG : [])], dtype);
    });

    test.each(['float64', 'complex128'])('of %s matrices around the block sizes', (dtype) => {
      expectSmallResiduals(
        check,
        ['random'],
        [...BLOCKED, ...(check.oblong ? BLOCKED_OBLONG : [])],
        dtype,
      );
      expectSmallResiduals(check, kinds, [[50, 50]], dtype);
    });

    if (platform === 'simd128') {
      test('of a matrix that is cut into phases', () => {
        expectSmallResiduals(check, ['random'], [[290, 290]], 'float64');
      });
    }
  });
});

describe('what is derived', () => {
  let op;
  beforeAll(async () => {
    op = await createRuntime({ defaultDtype: 'float64' });
  });

  test.each(FACTORISED)('pinv of a rank-deficient %s matrix meets the four conditions', (dtype) => {
    const a = matrixOf(op, 'rank-deficient', [9, 6], dtype);
    const x = a.pinv();
    const residuals = [
      residual(a, times(a, x, a), a),
      residual(x, times(x, a, x), x),
      ...[times(a, x), times(x, a)].map((p) => residual(a, p, adjoint(p), 1)),
    ];
    expect(Math.max(...residuals)).toBeLessThan(BOUND);
    const other = noise(op, [9, 2], dtype);
    const { solution, rank } = a.lstsq(other);
    expect(residual(solution, solution, times(x, other))).toBeLessThan(BOUND);
    expect([rank.toNumber(), a.matrixRank().toNumber()]).toEqual([2, 2]);
  });

  test('eig balances, so a badly scaled matrix keeps its eigenvalues', () => {
    const scales = op.tensor([1e-60, 1, 1e60]);
    const a = op
      .tensor([
        [2, -1, 0],
        [-1, 2, -1],
        [0, -1, 2],
      ])
      .mul(scales)
      .div(scales.unsqueeze(1));
    const values = a.eigvals().real().sort().values.toArray();
    [2 - Math.SQRT2, 2, 2 + Math.SQRT2].forEach((value, i) =>
      expect(values[i]).toBeCloseTo(value, 13),
    );
  });

  test('eig takes a last block that is triangular, with nearly equal values', () => {
    const a = op.tensor([
      [0, 0, 1e10],
      [1e10, 1e-300, 0],
      [0, 1e10, 0],
    ]);
    const { eigenvalues, eigenvectors } = a.eig();
    expect(residual(a, times(a, eigenvectors), eigenvectors.mul(eigenvalues))).toBeLessThan(BOUND);
    // They are 1e10 times the cube roots of 1.
    expect(residual(a, a.eigvals().abs(), 1e10)).toBeLessThan(BOUND);
  });

  test.each([1e308, 1e-308])('least squares and ranks hold for elements of %f', (value) => {
    const [a, other] = [op.full([2, 2], value), op.full([2], 1.5 * value)];
    const { solution, rank } = a.lstsq(other);
    const near = (x) => expect.closeTo(x, 14);
    expect([solution.toArray(), rank.toNumber()]).toEqual([[near(0.75), near(0.75)], 1]);
    expect(op.ones([2, 1]).lstsq(other).solution.item() / value).toEqual(near(1.5));
    expect(a.pinv().mul(value).flatten().toArray()).toEqual(Array(4).fill(near(0.25)));
    const ranks = [0.5, 1.5].map((share) =>
      a
        .mul(0.5)
        .matrixRank({ atol: share * value })
        .toNumber(),
    );
    expect(ranks).toEqual([1, 0]);
  });

  test.each([
    ['float64', 1e-310],
    ['float64', 1.7e308],
    ['float32', 3e38],
  ])('cond does not depend on the scale of a %s matrix, here %f', (dtype, value) => {
    const a = op.tensor(
      [
        [value, value],
        [-value, value],
      ],
      { dtype },
    );
    expect([1, 2, 'fro', 'nuc'].map((p) => a.cond({ p }).item())).toEqual(
      [2, 1, 2, 4].map((x) => expect.closeTo(x, 6)),
    );
  });

  test('cond is infinite where the inverse does not exist or overflows', () => {
    const a = op.tensor([
      [
        [1, 2],
        [2, 4],
      ],
      [
        [0, 0],
        [0, 0],
      ],
      [
        [1, 0],
        [0, 1e-320],
      ],
    ]);
    for (const p of [1, -1, 'fro', 'nuc'])
      expect(a.cond({ p }).toArray()).toEqual(Array(3).fill(Infinity));
  });

  test('a determinant leaves the range only if its value does', () => {
    const diagonal = (...values) => op.eye(values.length).mul(op.tensor(values));
    expect(
      diagonal(2 ** 900, 2 ** 900, 2 ** -900, -(2 ** -899))
        .det()
        .toNumber(),
    ).toBe(-2);
    const { sign, logabsdet } = diagonal(1e300, -1e300, 1e300).slogdet();
    expect(sign.toNumber()).toBe(-1);
    expect(logabsdet.toNumber()).toBeCloseTo(900 * Math.LN10, 10);
  });

  test.each([1e-9, 0.3, 40])('matrixExp turns by an angle of %f', (angle) => {
    const turn = op
      .tensor([
        [0, -angle],
        [angle, 0],
      ])
      .matrixExp();
    const [c, s] = [Math.cos(angle), Math.sin(angle)];
    expect(
      residual(
        turn,
        turn,
        op.tensor([
          [c, -s],
          [s, c],
        ]),
      ),
    ).toBeLessThan(BOUND * (1 + angle));
  });

  test('a thin SVD of a tall matrix needs a few copies of it', () => {
    const a = op.empty([100_000, 20]);
    const plan = op.plan((x) => x.svd({ fullMatrices: false }), [a]);
    expect(plan.workspaceSize).toBeLessThan(4 * 8 * 100_000 * 20);
  });
});

describe('bad input', () => {
  let op;
  beforeAll(async () => {
    op = await createRuntime();
  });
  const secondIsSingular = () =>
    op.tensor([
      [
        [2, 0],
        [0, 2],
      ],
      [
        [1, 2],
        [2, 4],
      ],
    ]);

  test.each([
    ['inv', 'SINGULAR_MATRIX'],
    ['cholesky', 'NOT_POSITIVE_DEFINITE'],
  ])('%s names the batch element and the pivot, and leaves `out` alone', (name, code) => {
    const [a, out] = [secondIsSingular(), op.full([2, 2, 2], 7)];
    const { message } = expectRefusal(op, code, () => op[name](a, { out }));
    expect(message).toMatch(/batch element \[1\].*pivot 2/);
    expect(out.eq(7).all().item()).toBe(true);
  });

  test('the Ex forms report in `info`', () => {
    const a = secondIsSingular();
    for (const { info } of [a.invEx(), a.choleskyEx(), a.solveEx(op.ones([2]))])
      expect(info.toArray()).toEqual([0, 2]);
    const deeper = op.ones([3, 1, 2, 1]);
    expect(a.solveEx(deeper).info.toArray()).toEqual([0, 2]);
    expectRefusal(op, 'SINGULAR_MATRIX', () => a.solve(deeper));
    expectRefusal(op, 'SINGULAR_MATRIX', () => a.invEx({ checkErrors: true }));
  });

  test.each([NaN, Infinity])('%f gives NaN or a clear error', (value) => {
    for (const n of [1, 3, 40]) {
      const a = op.randn([n, n], { seed: n }).indexPut_([n - 1, 0], value);
      for (const name of ['svd', 'eigh', 'eig', 'pinv', 'matrixRank', 'cond']) {
        expect(expectRefusal(op, 'INVALID_ARGUMENT', () => a[name]()).message).toMatch(
          'NaN or an infinity',
        );
      }
      for (const result of [a.det(), a.qr().R, a.matrixExp()])
        expect(result.isfinite().all().item()).toBe(false);
      for (const p of [1, -1, 'fro']) expect(a.cond({ p }).item()).toBeNaN();
    }
  });

  test.each([
    [-Infinity, [0, 3]],
    [-1, [3, 0]],
    [-2, [3, 0]],
  ])('matrixNorm of order %f refuses the shape %j', (ord, shape) => {
    const a = op.zeros(shape);
    expectRefusal(op, 'INVALID_ARGUMENT', () => a.matrixNorm({ ord }));
  });

  test('luSolve refuses stray pivots', () => {
    const [a, pivots] = [op.eye(2), op.tensor(Int32Array.of(1, 3))];
    expectRefusal(op, 'INDEX_OUT_OF_RANGE', () => a.luSolve(pivots, a));
  });
});
