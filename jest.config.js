// Every suite runs against the built package, untransformed, as users get it.
const shared = { testRegex: '\\.test\\.[cm]?js$', transform: {} };

export default {
  testTimeout: 60_000,
  projects: [
    // tests/js is CommonJS, and the package.json that says so hides the package's own name.
    { ...shared, roots: ['<rootDir>/tests/js'], moduleNameMapper: { '^oplane$': '<rootDir>' } },
    { ...shared, roots: ['<rootDir>/tests'], testPathIgnorePatterns: ['<rootDir>/tests/js/'] },
  ],
};
