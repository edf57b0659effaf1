// Playwright drives only its own build of Firefox, so this one is given a page that reports back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { firefoxEnvironment, locate } from '../../scripts/lib/prerequisites.mjs';
import { staticServer } from '../support/browser.js';

/** Firefox's own services are off, and what remains of them can reach only the test's server. */
const preferences = (port) => ({
  'app.normandy.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 1,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': port,
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': port,
  'network.proxy.allow_bypass': false,
  'network.proxy.failover_direct': false,
});

function createProfile(folder, port) {
  const profile = mkdtempSync(join(folder, 'firefox-'));
  const lines = Object.entries(preferences(port)).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  return profile;
}

/** Resolves to the first `count` reports that `server` gets, by path. */
function collectReports(server, count) {
  const reports = new Map();
  return new Promise((resolve) => {
    server.on('request', ({ url }) => {
      if (!url.startsWith('/report?')) return;
      const query = new URLSearchParams(url.slice(url.indexOf('?')));
      if (reports.set(query.get('path'), query.get('output')).size === count) resolve(reports);
    });
  });
}

/** Serves the consumer project in `folder`, and maps each of `paths` to its page's <output>. */
export async function outputsInFirefox(folder, paths, { isolated, strict, timeout }) {
  const server = staticServer(folder, { isolated, strict });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const query = new URLSearchParams(paths.map((path) => ['path', path]));
  const url = `http://127.0.0.1:${port}/visitor/index.html?${query}`;

  const profile = createProfile(folder, port);
  const firefox = spawn(
    locate('firefox'),
    ['--headless', '--no-remote', '--profile', profile, url],
    {
      env: { ...firefoxEnvironment(), HOME: profile, MOZ_CRASHREPORTER_DISABLE: '1' },
      stdio: 'ignore',
      timeout,
    },
  );
  const ended = once(firefox, 'exit');
  try {
    const reports = await Promise.race([collectReports(server, paths.length), ended]);
    if (reports instanceof Map) return reports;
    throw new Error(`Firefox ended (${reports.join(' ').trim()}) before it had shown every page`);
  } finally {
    firefox.kill();
    server.close();
    await ended;
  }
}
