// A Jest reporter that names each test that did not run. Jest itself only counts them.
import { announce } from './process.mjs';

export default class SkippedTests {
  onRunComplete(_, { testResults }) {
    for (const { status, fullName } of testResults.flatMap((file) => file.testResults)) {
      if (status !== 'passed' && status !== 'failed') announce(`skipped here: ${fullName}`);
    }
  }
}
