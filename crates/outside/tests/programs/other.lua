-- A second input, unlike script.lua: recursion, word counts and a matrix product.
local function tree(depth)
  if depth == 0 then return {} end
  return { left = tree(depth - 1), right = tree(depth - 1) }
end
local function size(node) return node.left and 1 + size(node.left) + size(node.right) or 1 end
print(size(tree(9)))

local counts, words = {}, {}
for word in ("to be or not to be that is the question "):rep(40):gmatch("%a+") do
  if not counts[word] then table.insert(words, word) end
  counts[word] = (counts[word] or 0) + 1
end
table.sort(words)
for _, word in ipairs(words) do print(("%-10s%d"):format(word:reverse(), counts[word])) end

local matrix, trace = {}, 0
for i = 1, 12 do
  matrix[i] = {}
  for j = 1, 12 do matrix[i][j] = math.floor(math.exp(i / j) * 100) / 100 end
end
for i, row in pairs(matrix) do
  for j = 1, #row do trace = trace + row[j] * matrix[j][i] end
end
print(trace)
