// What the last answer says beside its text: the matches, the sources and the model's insides.
import { byId, element } from "./common.js";

function showTable(id, header, rows) {
  const table = document.createElement("table");
  table.createTHead().insertRow().append(...header.map((name) => element("th", name)));
  const body = table.createTBody();
  for (const row of rows) body.insertRow().append(...row.map((cell) => element("td", cell)));
  byId(id).replaceChildren(...(rows.length ? [table] : []));
  return [...body.rows];
}

function showMatches({ matches = [], match_count = 0, offered = 0 }, labels) {
  const present = new Set(matches.flatMap(Object.keys));
  const columns = [...new Set([...Object.keys(labels), ...present])].filter((name) => present.has(name));
  const cells = matches.map((row) => columns.map((name) => row[name] ?? ""));
  for (const row of showTable("matches", columns.map((name) => labels[name] ?? name), cells).slice(0, offered)) {
    row.className = "offered";
    row.cells[0].append(" ", element("mark", "on offer"));
  }
  byId("count").textContent = match_count > matches.length ? `first ${matches.length} of ${match_count}` : match_count || "";
}

function showSearch({ mode, query, search_failed, source, sources = [] }) {
  const search = query ? `, ${search_failed ? "failed to search" : "searched"} for “${query}”` : "";
  byId("mode").textContent = mode ? mode + search : "";
  const entries = sources.map(([title, url, text], place) => {
    const name = element(url ? "a" : "b", title || url);
    if (url) Object.assign(name, { href: url, target: "_blank", rel: "noreferrer" });
    const entry = element("p", "");
    entry.append(name, " ", ...(source && place === 0 ? [element("mark", "quoted"), " "] : []), text);
    return entry;
  });
  byId("sources").replaceChildren(...entries);
}

export function showFindings(answer, domains) {
  const { state = {}, acts = [], spans = [] } = answer;
  const slots = Object.entries(state).flatMap(([domain, values]) =>
    Object.entries(values).map((pair) => [domain, ...pair]),
  );
  showMatches(answer, domains[answer.domain]?.columns ?? {});
  if (byId("mode")) showSearch(answer);
  showTable("state", ["domain", "slot", "value"], slots);
  showTable("acts", ["domain", "intent", "slot"], acts);
  showTable("spans", ["slot", "text"], spans);
}
