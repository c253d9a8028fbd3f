import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The tests mostly wait for other processes, so no core need be left free.
    maxWorkers: '100%',
    // The OpenID provider of the tests warns of each default that it uses.
    onConsoleLog: (log) => !log.includes('oidc-provider'),
    projects: [
      {
        test: {
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: ['test/live/**', 'test/install/**'],
          testTimeout: 30_000,
        },
      },
      {
        // SQLite may have to be compiled.
        test: { name: 'install', include: ['test/install/*.test.ts'], testTimeout: 900_000 },
      },
      {
        // A model on the CPU slows to a crawl beside other work.
        test: { name: 'live', include: ['test/live/*.test.ts'], testTimeout: 600_000, fileParallelism: false },
      },
    ],
  },
});
