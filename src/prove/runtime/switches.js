// The switches that `hookbin prove` adds to the end of a file in its private copy. Only functions are declared,
// since those can be called before this line is reached.

/** @param {number} id @returns {boolean} */
function hookbinOn(id) {
  /** @type {any} */
  const world = globalThis;
  const state = (world.hookbinState ??= {
    fs: process.getBuiltinModule ? process.getBuiltinModule("fs") : require("fs"),
    // With none named, each switch notes which test file reaches it.
    broken: process.env.HOOKBIN_BREAK,
    main: process.argv[1],
    noted: new Set(),
  });
  const isOn = state.broken?.includes(`,${id},`) ?? false;
  if (isOn || state.broken === undefined) {
    const test = world.__vitest_worker__?.filepath ?? world.Bun?.main ?? world.expect?.getState?.().testPath;
    const line = `${id}\t\t\t${test ?? state.main}\n`;
    if (!state.noted.has(line)) {
      state.noted.add(line);
      state.fs.appendFileSync("@FOLDER@" + (isOn ? `/broke-${id}` : "/trace"), line);
    }
  }
  return isOn;
}

/** @template T @param {number} id @param {T} value @param {true} [isResult] @returns {T} */
function hookbinWrong(id, value, isResult) {
  const mayBeNothing = isResult && (value === undefined || value instanceof Promise);
  return !mayBeNothing && hookbinOn(id) ? hookbinOther(value, 4, null) : value;
}

/**
 * Another value of the same type, so that only a test that looks at it fails.
 * @param {any} value @param {number} depth @param {any} otherwise @returns {any}
 */
function hookbinOther(value, depth, otherwise) {
  const inner = (/** @type {any} */ item) => hookbinOther(item, depth - 1, item);
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return Number.isFinite(value) ? value * 2 + 101 : 0;
  if (typeof value === "bigint") return value + BigInt(101);
  if (typeof value === "string" || value === null || value === undefined) return "wrong";
  if (depth === 0 || typeof value !== "object" || value.$$typeof) return otherwise;
  if (typeof value.then === "function") return value.then((/** @type {any} */ it) => hookbinOther(it, depth, null));
  if (Array.isArray(value)) return inner(value[0]) === value[0] ? [] : [...value, value[0]].map(inner);
  const kind = Object.prototype.toString.call(value);
  if (kind === "[object Date]") return new Date(value.getTime() * 2 + 1e10);
  if (kind === "[object Map]" || kind === "[object Set]") return new value.constructor(value.size ? [] : [[1, 1]]);
  const isPlain = value.constructor?.name === "Object";
  const fields = Object.entries(value).map(([key, item]) => [key, hookbinOther(item, depth - 1, null)]);
  if (kind !== "[object Object]" || (fields.length === 0 && !isPlain)) return otherwise;
  const twin = Object.fromEntries(fields.length > 0 ? fields : [["wrong", 1]]);
  return Object.setPrototypeOf(twin, Object.getPrototypeOf(value));
}
