-- Arithmetic and arrays: a sieve, a matrix product, an orbit and the queens.
local composite, primes = {}, 0
for n = 2, 30000 do
  if not composite[n] then
    primes = primes + 1
    for multiple = n * n, 30000, n do composite[multiple] = true end
  end
end
print(primes .. " primes")

local size, matrix, total = 40, {}, 0
for i = 1, size do
  matrix[i] = {}
  for j = 1, size do matrix[i][j] = 1 / (i + j - 1) end
end
for i = 1, size do
  for j = 1, size do
    for k = 1, size do total = total + matrix[i][k] * matrix[k][j] end
  end
end
print(("%.10f"):format(total))

local x, y, dx, dy = 1, 0, 0, 1.1
for _ = 1, 20000 do
  local pull = 0.001 / (math.sqrt(x * x + y * y) * (x * x + y * y))
  dx, dy = dx - x * pull, dy - y * pull
  x, y = x + dx * 0.001, y + dy * 0.001
end
print(("%.8f %.8f"):format(x, y))

local function queens(free, left, right)
  if free == 0 then return 1 end
  local count, choices = 0, free & ~(left | right)
  while choices ~= 0 do
    local bit = choices & -choices
    choices = choices ~ bit
    count = count + queens(free ~ bit, (left | bit) << 1, (right | bit) >> 1)
  end
  return count
end
print(queens(511, 0, 0) .. " solutions")
