// `npm run test:agents`: the tests that drive the real coding agents, which `npm test` leaves out.
export default {
  test: {
    include: ["tests/real-agents/*.test.ts"],
    testTimeout: 300_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    // An agent's own UI can lose a key for good. Nothing that a test expects of Wakeline is tried twice.
    retry: { count: 1, condition: /^Gave up waiting for .* (to take effect|to be typed)/ },
  },
};
