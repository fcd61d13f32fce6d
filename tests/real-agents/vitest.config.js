// `npm run test:agents`: the tests that drive the real coding agents, which `npm test` leaves out.
export default {
  test: {
    include: ["tests/real-agents/*.test.ts"],
    testTimeout: 300_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
};
