// All text enters the page through textContent, so none of it is ever read as markup.
const byId = (id) => document.getElementById(id);
const [log, message, token, problem] = ["log", "message", "token", "problem"].map(byId);
const NOTHING = { state: {}, matches: [], match_count: 0, acts: [], spans: [] };
let conversation = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showTable(id, header, rows) {
  const table = document.createElement("table");
  table.insertRow().append(...header.map((name) => element("th", name)));
  for (const row of rows) table.insertRow().append(...row.map((cell) => element("td", cell)));
  byId(id).replaceChildren(...(rows.length ? [table] : []));
}

function showInsides({ state, matches, match_count, acts, spans }) {
  const slots = Object.entries(state).flatMap(([domain, values]) =>
    Object.entries(values).map((pair) => [domain, ...pair]),
  );
  const columns = [...new Set(matches.flatMap(Object.keys))];
  showTable("state", ["domain", "slot", "value"], slots);
  showTable("matches", columns, matches.map((row) => columns.map((name) => row[name] ?? "")));
  showTable("acts", ["domain", "intent", "slot"], acts);
  showTable("spans", ["slot", "text"], spans);
  byId("count").textContent =
    match_count > matches.length ? `${matches.length} of ${match_count}` : match_count || "";
}

function say(who, text) {
  const line = log.appendChild(element("p", text, who));
  log.scrollTop = log.scrollHeight;
  return line;
}

async function call(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  if (token.value) headers.Authorization = `Bearer ${token.value}`;
  const request = { method, headers, body: JSON.stringify(body), keepalive: method === "DELETE" };
  const response = await fetch(`v1/conversations${path}`, request);
  const content = await response.json().catch(() => null);
  if (response.ok) return content;
  throw Object.assign(new Error(content?.error?.message ?? response.statusText), {
    status: response.status,
  });
}

function startOver() {
  if (conversation) call("DELETE", `/${conversation}`).catch(() => {});
  conversation = null;
  log.replaceChildren();
  problem.textContent = "";
  showInsides(NOTHING);
}

function explain(error) {
  if (error.status === 401) {
    token.hidden = false;
    token.focus();
    return "Enter the server's token, and send again.";
  }
  if (error.status === 404) {
    startOver();
    return "That conversation has expired. Send again to start a new one.";
  }
  return error.status ? `Not sent: ${error.message}.` : "The server cannot be reached.";
}

byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (log.ariaBusy === "true") return;
  const text = message.value;
  const sent = say("user", text);
  message.value = problem.textContent = "";
  log.ariaBusy = "true";
  try {
    conversation ??= (await call("POST", "")).id;
    const reply = await call("POST", `/${conversation}/messages`, { text });
    if (!sent.isConnected) return; // the user has started over meanwhile
    say("bot", reply.text);
    showInsides(reply);
    token.hidden = true;
    message.focus();
  } catch (error) {
    if (!sent.isConnected) return;
    sent.remove();
    message.value ||= text;
    problem.textContent = explain(error);
  } finally {
    log.ariaBusy = "false";
  }
});

byId("reset").addEventListener("click", () => {
  startOver();
  message.focus();
});
addEventListener("pagehide", startOver);
