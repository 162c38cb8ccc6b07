// Strings and the library: regular expressions, JSON, maps, sorting, generators, exceptions and promises.
let seed = 1;
const random = limit => (seed = seed * 48271 % 2147483647) % limit;
const pick = choices => choices[random(choices.length)];

function* logLines(count) {
  while (count--) {
    const path = Array.from({ length: 1 + random(3) }, () => pick(["café", "docs", "img", "api", "v2"])).join("/");
    yield `10.0.${random(4)}.${random(16)} ${pick(["GET", "PUT"])} /${encodeURI(path)} ${pick([200, 200, 404, "?"])} ${random(1e5) / 100}ms`;
  }
}

function parse(line) {
  const match = /^(?<host>\d+(?:\.\d+){3}) (?<verb>[A-Z]+) (?<path>\S+) (?<status>\d{3}) (?<time>[\d.]+)ms$/.exec(line);
  if (!match) throw new SyntaxError(line);
  const { path, time, ...rest } = match.groups;
  return { ...rest, path: decodeURI(path).normalize("NFD").toUpperCase(), time: parseFloat(time) };
}

const requests = [];
let malformed = 0;
for (const line of logLines(700)) {
  try { requests.push(parse(line)); } catch { malformed++; }
}
print(requests.length, "requests,", malformed, "malformed");

const json = JSON.stringify(requests, null, 1), byPath = Map.groupBy(JSON.parse(json), it => it.path);
print(json.length, json.replace(/"(\w+)":/g, (_, key) => key[0] + "=").split(/\s+/).length);

async function summarise([path, group]) {
  const times = (await Promise.all(group.map(async it => it.time))).sort((a, b) => a - b);
  return `${String(group.length).padStart(3, "0")} ${path} ${times[times.length >> 1].toFixed(1)}`;
}
Promise.all([...byPath].map(summarise)).then(rows => print(rows.sort().reverse().slice(0, 4).join("\n")));
