-- Tables, strings, closures, metatables, floats and the collector.
local composite, primes = {}, {}
for n = 2, 1000 do
  if not composite[n] then
    primes[#primes + 1] = n
    for multiple = n * n, 1000, n do composite[multiple] = true end
  end
end
print(#primes .. " primes")

table.sort(primes, function(a, b) return a % 10 * 1000 + a < b % 10 * 1000 + b end)
print((table.concat(primes, " ", 1, 20):gsub("(%d)1", "<%1>")))

local fibonacci = setmetatable({ 1, 1 }, {
  __index = function(known, n)
    known[n] = known[n - 1] + known[n - 2]
    return known[n]
  end,
})
print(fibonacci[80], fibonacci[80] // 7, fibonacci[80] ~ 255)

local sum = 0
for i = 1, 2000 do sum = sum + math.sin(i) ^ 2 / #tostring(i) end
collectgarbage()
print(string.format("%.12g %5.2f %q", sum, math.sqrt(sum), ("ab"):rep(3):upper()))
