// Preloaded into a program: before its first PAUSE_CALL on a path that holds PAUSE_PATH, it makes PAUSE_FILE and
// stands still until that file is gone.
const fs = require("node:fs");

const { PAUSE_CALL, PAUSE_PATH, PAUSE_FILE } = process.env;
const real = fs[PAUSE_CALL];

fs[PAUSE_CALL] = (path, ...rest) => {
  if (String(path).includes(PAUSE_PATH)) {
    fs[PAUSE_CALL] = real;
    fs.writeFileSync(PAUSE_FILE, "");
    while (fs.existsSync(PAUSE_FILE)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  return real(path, ...rest);
};
