import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: ['test/live/**'], testTimeout: 30_000 },
      },
      {
        test: { name: 'live', include: ['test/live/*.test.ts'], testTimeout: 600_000 },
      },
    ],
  },
});
