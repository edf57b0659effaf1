// Every suite runs against the built package, untransformed, as users get it.
export default {
  roots: ['<rootDir>/tests'],
  testRegex: '\\.test\\.[cm]?js$',
  transform: {},
  testTimeout: 60_000,
};
