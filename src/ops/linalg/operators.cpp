// Linear algebra.
#include "kernels/linalg/matmul.h"
#include "ops/linalg/lowerings.h"
#include "ops/linalg/matmul.h"

namespace oplane::ops {
namespace {

bool multiplies_on_ai_core(DType dtype) {
  return kernels::has_vector_matmul(accumulator_of(dtype));
}

constexpr DTypeSet kNumbers = kAllDTypes - kBools;
constexpr uint16_t kUsual = kFunction | kMethod | kTakesLate;
constexpr const char* kOfTwo = "input: Tensor, other: Tensor -> Tensor";

constexpr Composite kMultiplying = {
    .dtypes = kNumbers, .max_ulp = 4, .on_ai_core = multiplies_on_ai_core};
constexpr Composite kContracting = {
    .dtypes = kNumbers, .rule = Rule::kPromote, .max_ulp = 4, .on_ai_core = multiplies_on_ai_core};
constexpr Composite kOfPairs = {.rule = Rule::kPromote, .max_ulp = 2};
constexpr Composite kOfVectors = {.dtypes = kNumbers, .rule = Rule::kPromote, .max_ulp = 4};

constexpr Operator on_matrices(const char* name, const char* signature, const char* summary,
                               Lowering* lower) {
  return {name, signature, summary, kFactorised, lower, kFunction | kMethod | kErrorGrows, 4};
}

constexpr Operator kOperators[] = {
    {.name = "matmul",
     .signature = kOfTwo,
     .summary = "The matrix product. Batch dimensions broadcast; either side may be a vector.",
     .dtypes = kNumbers,
     .lower = matmul,
     .traits = kUsual,
     .max_ulp = 4,
     .on_ai_core = multiplies_on_ai_core},
    {.name = "dot",
     .signature = kOfTwo,
     .summary = "The sum of the products of two vectors' elements, with no conjugation.",
     .dtypes = kNumbers,
     .lower = dot,
     .traits = kUsual,
     .max_ulp = 4,
     .on_ai_core = multiplies_on_ai_core},
    composite("bmm", "input: Tensor, mat2: Tensor -> Tensor", bmm,
              "matmul of two batches of matrices.", kMultiplying),
    composite("mv", "input: Tensor, vec: Tensor -> Tensor", mv, "matmul of a matrix and a vector.",
              kMultiplying),
    composite("addmm",
              "input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Scalar = 1, alpha: Scalar = 1 "
              "-> Tensor",
              addmm, "beta * input + alpha * matmul(mat1, mat2).", kMultiplying),
    composite("einsum", "equation: String, operands: Tensor[] -> Tensor", einsum,
              "The sum of products that an equation such as 'ij,jk->ik' describes.", kContracting),
    composite("tensordot", "a: Tensor, b: Tensor, *, dims: Ints+Pairs = 2 -> Tensor", tensordot,
              "The sum of products over the last dimensions of a and the first of b, or over two "
              "lists of them.",
              kContracting),
    composite("inner", kOfTwo, inner, "The sum of products over the last dimension of each.",
              kContracting),
    composite("outer", "input: Tensor, vec2: Tensor -> Tensor", outer,
              "The product of each two elements of two vectors.", kOfPairs),
    composite("kron", kOfTwo, kron, "The Kronecker product.", kOfPairs),
    composite("cross", "input: Tensor, other: Tensor, *, dim: Int = -1 -> Tensor", cross,
              "The cross product of vectors of 3.", kOfVectors),
    composite("vecdot", "x: Tensor, y: Tensor, *, dim: Int = -1 -> Tensor", vecdot,
              "The sum of conj(x) * y along a dimension.", kOfVectors),
    composite("cdist",
              "x1: Tensor, x2: Tensor, *, p: Float = 2, computeMode?: "
              "'use_mm_for_euclid_dist_if_necessary'|'use_mm_for_euclid_dist'|'donot_use_mm_for_"
              "euclid_dist' -> Tensor",
              cdist, "The p-norm of the difference between each row of x1 and each of x2.",
              {.dtypes = kFloats,
               .rule = Rule::kPromote,
               .max_ulp = 4,
               .traits = kFunction | kErrorGrows}),

    on_matrices("cholesky", "input: Tensor, *, upper: Bool = false -> Tensor",
                "L with L L^H = input, from its lower triangle; or U with U^H U, from its upper.",
                cholesky),
    on_matrices("choleskyEx",
                "input: Tensor, *, upper: Bool = false, checkErrors: Bool = false -> {L, info}",
                "cholesky, with the number of a pivot that failed, or 0, in place of an error.",
                cholesky_ex),
    on_matrices("lu", "input: Tensor, *, pivot: Bool = true -> {P, L, U}",
                "A permutation and two triangles whose product is the matrix.", lu),
    on_matrices("luFactor", "input: Tensor, *, pivot: Bool = true -> {LU, pivots}",
                "The same in the packed form that luSolve takes. Pivots count from 1.", lu_factor),
    on_matrices("qr", "input: Tensor, *, mode: 'reduced'|'complete'|'r' = 'reduced' -> {Q, R}",
                "Orthonormal columns and an upper triangle whose product is the matrix.", qr),
    on_matrices("svd", "input: Tensor, *, fullMatrices: Bool = true -> {U, S, Vh}",
                "The singular value decomposition, with S descending.", svd),
    on_matrices("svdvals", "input: Tensor -> Tensor", "The singular values, descending.", svdvals),
    on_matrices("eigh", "input: Tensor, *, UPLO: 'L'|'U' = 'L' -> {eigenvalues, eigenvectors}",
                "Of a Hermitian matrix, from one triangle: ascending, with the vectors as columns.",
                eigh),
    on_matrices("eigvalsh", "input: Tensor, *, UPLO: 'L'|'U' = 'L' -> Tensor",
                "The eigenvalues of a Hermitian matrix, ascending.", eigvalsh),
    on_matrices("eig", "input: Tensor -> {eigenvalues, eigenvectors}",
                "Of any square matrix: complex, in no set order, with unit vectors as columns.",
                eig),
    on_matrices("eigvals", "input: Tensor -> Tensor",
                "The complex eigenvalues of any square matrix, in no set order.", eigvals),
    on_matrices("solve", "input: Tensor, other: Tensor, *, left: Bool = true -> Tensor",
                "x with input x = other, or x input = other. On the left, other may be vectors.",
                solve),
    on_matrices("solveEx",
                "input: Tensor, other: Tensor, *, left: Bool = true, checkErrors: Bool = false -> "
                "{result, info}",
                "solve, with the number of a pivot that failed, or 0, in place of an error.",
                solve_ex),
    on_matrices("solveTriangular",
                "input: Tensor, other: Tensor, isUpper?: Bool, *, upper?: Bool, left: Bool = true, "
                "unitriangular: Bool = false -> Tensor",
                "solve for one triangle of the matrix, which either isUpper or upper must name.",
                solve_triangular),
    on_matrices("choleskySolve", "input: Tensor, factor: Tensor, *, upper: Bool = false -> Tensor",
                "x with a x = input, given the Cholesky factor of a.", cholesky_solve),
    on_matrices("luSolve",
                "input: Tensor, pivots: Tensor, other: Tensor, *, left: Bool = true, adjoint: Bool "
                "= false -> Tensor",
                "solve, given the results of luFactor.", lu_solve),
    on_matrices(
        "lstsq",
        "input: Tensor, other: Tensor, *, rcond?: Float, driver: 'gelsy'|'gels'|'gelsd'|'gelss' = "
        "'gelsy' -> {solution, residuals, rank, singularValues}",
        "The shortest x that minimises |input x - other|. 'gelsd' gives all four results.", lstsq),
    on_matrices("inv", "input: Tensor -> Tensor", "The inverse.", inv),
    on_matrices("invEx", "input: Tensor, *, checkErrors: Bool = false -> {inverse, info}",
                "inv, with the number of a pivot that failed, or 0, in place of an error.", inv_ex),
    on_matrices(
        "pinv", "input: Tensor, *, atol?: Tensor, rtol?: Tensor, hermitian: Bool = false -> Tensor",
        "The pseudo-inverse, without the singular values that are within the tolerances.", pinv),
    on_matrices("matrixRank",
                "input: Tensor, *, atol?: Tensor, rtol?: Tensor, hermitian: Bool = false -> Tensor",
                "How many singular values are beyond the tolerances.", matrix_rank),
    on_matrices("det", "input: Tensor -> Tensor", "The determinant.", det),
    on_matrices("slogdet", "input: Tensor -> {sign, logabsdet}",
                "The determinant's sign, and the logarithm of its modulus.", slogdet),
    on_matrices("cond", "input: Tensor, *, p: Float|'fro'|'nuc' = 2 -> Tensor",
                "The condition number in a matrix norm.", cond),
    on_matrices("matrixExp", "input: Tensor -> Tensor", "The matrix exponential.", matrix_exp),
    on_matrices("matrixNorm",
                "input: Tensor, *, ord: Float|'fro'|'nuc' = 'fro', dim: Ints = [-2, -1], keepdim: "
                "Bool = false, dtype?: DType -> Tensor",
                "A matrix norm: 'fro', 'nuc', or 1, 2 or Infinity with either sign.", matrix_norm),
    {.name = "matrixPower",
     .signature = "input: Tensor, n: Int -> Tensor",
     .summary = "The product of n copies of the matrix, or of its inverse for a negative n.",
     .dtypes = kNumbers,
     .lower = matrix_power,
     .traits = kFunction | kMethod | kErrorGrows,
     .max_ulp = 4,
     .on_ai_core = multiplies_on_ai_core},
    {.name = "trace",
     .signature = "input: Tensor, *, offset: Int = 0 -> Tensor",
     .summary = "The sum of each matrix's diagonal, or of one above or below it.",
     .lower = trace,
     .max_ulp = 4},
};

}  // namespace

OPLANE_FAMILY(linalg, kOperators);

}  // namespace oplane::ops
