// Nothing here is about oplane but the headers that threads need in a page.
const headers = [
  { key: 'Cross-Origin-Opener-Policy', value: 'same-origin' },
  { key: 'Cross-Origin-Embedder-Policy', value: 'require-corp' },
];

export default {
  headers: async () => [{ source: '/:path*', headers }],
  // Or the build would ask the network for advisories.
  experimental: { agentUpgrade: false },
};
