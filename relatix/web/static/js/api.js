// Calls to the server. Answers are remembered until the graph changes.

const REMEMBERED_ANSWERS = 300;
const RECONNECT_MS = 1500;

const answers = new Map();

export class Failure extends Error {
  constructor(status, { error, candidates = [] }) {
    super(error);
    Object.assign(this, { status, candidates });
  }
}

/** Moves the token out of the address, so that a view's URL can be shown and bookmarked. */
export function adoptToken() {
  const token = new URLSearchParams(location.search).get("token");
  if (!token) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.hash);
}

async function request(path, options) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}` };
  const response = await fetch(`/api/${path}`, { headers, ...options }).catch(() => {
    throw new Failure(0, { error: "The server does not answer. Is relatix ui still running?" });
  });
  if (response.status === 401) {
    const error = "This page needs its token. Open the address that relatix ui printed.";
    throw new Failure(401, { error });
  }
  if (!response.ok) throw new Failure(response.status, await response.json());
  return response;
}

/** Runs an operation: `{result, text}`, or `{preview}` for a write that is not confirmed. */
export async function call(name, args, confirmed = false) {
  const body = JSON.stringify({ arguments: args, confirmed });
  const reply = await request(`call/${name}`, { method: "POST", body });
  if (confirmed) answers.clear();
  return reply.json();
}

export function ask(name, args = {}) {
  return remembered(JSON.stringify([name, args]), async () => (await call(name, args)).result);
}

export function about() {
  return remembered("about", async () => (await request("about")).json());
}

function remembered(key, load) {
  if (!answers.has(key)) {
    if (answers.size >= REMEMBERED_ANSWERS) answers.delete(answers.keys().next().value);
    const answer = load();
    answer.catch(() => answers.delete(key));
    answers.set(key, answer);
  }
  return answers.get(key);
}

/**
 * Follows the server's events. EventSource cannot send a token, so this reads the stream itself.
 * A hidden tab lets go, as a browser has only six connections for all tabs of one server.
 */
export async function follow(onState, onChange) {
  let version;
  let connection;
  document.addEventListener("visibilitychange", () => connection?.abort());
  for (;;) {
    while (document.hidden) {
      await new Promise((shown) =>
        document.addEventListener("visibilitychange", shown, { once: true }),
      );
    }
    connection = new AbortController();
    try {
      for await (const state of events(await request("events", { signal: connection.signal }))) {
        onState(state);
        if (!state.version || state.version === version) continue;
        answers.clear();
        version = state.version;
        onChange();
      }
    } catch (failure) {
      if (connection.signal.aborted) continue;
      onState({ offline: failure.message });
    }
    version = undefined;
    await new Promise((wake) => setTimeout(wake, RECONNECT_MS));
  }
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
  }
}
