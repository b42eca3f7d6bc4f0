import { byId, element } from "./common.js";

function showTable(id, header, rows) {
  const table = document.createElement("table");
  table.insertRow().append(...header.map((name) => element("th", name)));
  for (const row of rows) table.insertRow().append(...row.map((cell) => element("td", cell)));
  byId(id).replaceChildren(...(rows.length ? [table] : []));
}

function showSearch({ mode, query, search_failed, sources = [] }) {
  const search = query ? `, ${search_failed ? "failed to search" : "searched"} for “${query}”` : "";
  byId("mode").textContent = mode ? mode + search : "";
  const entries = sources.map(([title, url, text]) => {
    const name = element(url ? "a" : "b", title || url);
    if (url) Object.assign(name, { href: url, target: "_blank", rel: "noreferrer" });
    const entry = element("p", "");
    entry.append(name, ` ${text}`);
    return entry;
  });
  byId("sources").replaceChildren(...entries);
}

export function showInsides(reply = {}) {
  if (byId("mode")) showSearch(reply);
  if (!byId("state")) return; // a rater sees only the conversation
  const { state = {}, matches = [], match_count = 0, acts = [], spans = [] } = reply;
  const slots = Object.entries(state).flatMap(([domain, values]) =>
    Object.entries(values).map((pair) => [domain, ...pair]),
  );
  const columns = [...new Set(matches.flatMap(Object.keys))];
  columns.sort((a, b) => (b === "name") - (a === "name"));
  showTable("state", ["domain", "slot", "value"], slots);
  showTable("matches", columns, matches.map((row) => columns.map((name) => row[name] ?? "")));
  showTable("acts", ["domain", "intent", "slot"], acts);
  showTable("spans", ["slot", "text"], spans);
  byId("count").textContent =
    match_count > matches.length ? `${matches.length} of ${match_count}` : match_count || "";
}
