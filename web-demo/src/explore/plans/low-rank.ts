import type { Tensor } from 'oplane';
import { bytesOf, isVisible, recolour } from './pixels.ts';

export type Inputs = Record<'rgba' | 'planes' | 'U' | 'S' | 'Vh', Tensor>;

/**
 * `planes` is float32 [3, height, width]. `U`, `S` and `Vh` come from one call of
 * `planes.svd({ fullMatrices: false })`, and are views of as many terms as the rank keeps.
 */
export function lowRank({ rgba, planes, U, S, Vh }: Inputs) {
  const rebuilt = U.mul(S.unsqueeze(1)).matmul(Vh);

  return {
    pixels: recolour(rgba, bytesOf(rebuilt)),
    squaredError: rebuilt.sub(planes).square().where(isVisible(rgba), 0).sum(),
  };
}
