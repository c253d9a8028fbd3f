import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The tests mostly wait for other processes, so no core need be left free.
    maxWorkers: '100%',
    projects: [
      {
        test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: ['test/live/**'], testTimeout: 30_000 },
      },
      {
        // A model on the CPU slows to a crawl beside other work.
        test: { name: 'live', include: ['test/live/*.test.ts'], testTimeout: 600_000, fileParallelism: false },
      },
    ],
  },
});
