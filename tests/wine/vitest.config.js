// `npm run test:wine`: the Windows build of the CLI, which `npm test` leaves out.
export default {
  test: {
    include: ["tests/wine/main-job.ts"],
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 60_000, interval: 500 } },
  },
};
