// `npm run test:model`: the test that needs a real model, which `npm test` leaves out.
export default { test: { include: ["tests/model/llama-server.ts"], testTimeout: 900_000 } };
