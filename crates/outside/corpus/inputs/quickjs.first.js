// Arithmetic, typed arrays and classes: shortest paths, the Mandelbrot set and big integers.
class Heap {
  #items = [];
  get size() { return this.#items.length; }
  push(item) {
    const items = this.#items;
    let at = items.length;
    for (; at > 0 && items[(at - 1) >> 1].cost > item.cost; at = (at - 1) >> 1) items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }
  pop() {
    const items = this.#items, top = items[0], last = items.pop();
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && items[child + 1].cost < items[child].cost) child++;
      if (items[child].cost >= last.cost) break;
      items[at] = items[child];
    }
    if (items.length) items[at] = last;
    return top;
  }
}

const side = 40, costs = new Int32Array(side * side).fill(1e9), heap = new Heap();
const tolls = Uint8Array.from(costs, (_, cell) => (Math.imul(cell, 2654435761) >>> 28) + 1);
for (heap.push({ cell: 0, cost: costs[0] = 0 }); heap.size; ) {
  const { cell, cost } = heap.pop();
  for (const next of [cell - side, cell + side, cell % side ? cell - 1 : -1, (cell + 1) % side ? cell + 1 : -1]) {
    if (cost + tolls[next] < costs[next]) heap.push({ cell: next, cost: costs[next] = cost + tolls[next] });
  }
}
print("shortest path", costs.at(-1));

function escapes(re, im) {
  let x = 0, y = 0, steps = 0;
  while (steps < 50 && x * x + y * y < 4) {
    const next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
    steps++;
  }
  return steps;
}
let steps = 0;
for (let row = 0; row < 40; row++) for (let column = 0; column < 60; column++) steps += escapes(column / 20 - 2, row / 20 - 1);
print("steps", steps);

const unit = 10n ** 1010n;
let e = 0n;
for (let term = unit, n = 1n; term; term /= n++) e += term;
print("e", e.toString().slice(0, 20), e.toString().slice(980, 1000));
