// Every suite runs against the built package, untransformed, as users get it.
const shared = { testRegex: '\\.test\\.[cm]?js$', transform: {} };
const commonJs = ['<rootDir>/tests/js/', '<rootDir>/tests/reliability/'];

export default {
  testTimeout: 60_000,
  projects: [
    // These are CommonJS, and the package.json that says so hides the package's own name.
    { ...shared, roots: commonJs, moduleNameMapper: { '^oplane$': '<rootDir>' } },
    { ...shared, roots: ['<rootDir>/tests'], testPathIgnorePatterns: commonJs },
  ],
};
