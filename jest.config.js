// Every suite runs against the built package, untransformed, as users get it.
const shared = { testRegex: '\\.test\\.[cm]?js$', transform: {} };
const commonJs = ['<rootDir>/tests/js/', '<rootDir>/tests/reliability/'];
// Each look-up of a global leaves Jest's sandbox, slowly. It passes these to CommonJS as variables.
const sandboxInjectedGlobals = [
  ...['Array', 'ArrayBuffer', 'BigInt', 'Math', 'Number', 'Object', 'Reflect', 'String', 'Symbol'],
  ...['Float32Array', 'Float64Array', 'Int32Array', 'Uint8Array', 'Uint32Array'],
];

export default {
  testTimeout: 60_000,
  globalSetup: '<rootDir>/tests/support/run-folder.js',
  projects: [
    // These are CommonJS, and the package.json that says so hides the package's own name.
    {
      ...shared,
      roots: commonJs,
      moduleNameMapper: { '^oplane$': '<rootDir>' },
      sandboxInjectedGlobals,
    },
    { ...shared, roots: ['<rootDir>/tests', '<rootDir>/bench'], testPathIgnorePatterns: commonJs },
  ],
};
