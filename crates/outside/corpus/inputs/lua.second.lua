-- Strings, objects and the collector: patterns, a search tree, sorting and closures.
local seed = 1
local function random(limit)
  seed = (seed * 48271) % 2147483647
  return seed % limit + 1
end

local syllables, pieces = { "ka", "lo", "mi", "nu", "pre", "sto", "va", "zen" }, {}
for i = 1, 3000 do
  local word = ""
  for _ = 1, random(4) do word = word .. syllables[random(#syllables)] end
  pieces[i] = word
end
local text = table.concat(pieces, " ")
print(select(2, text:gsub("(%a+)o (%a+)", function(a, b) return b:upper() .. a:reverse() end)) .. " swaps")

local Tree = {}
Tree.__index = Tree
-- Insertion copies the path, which leaves the old one to the collector.
function Tree.with(node, word)
  if not node then return setmetatable({ word = word, count = 1 }, Tree) end
  local copy = setmetatable({ word = node.word, count = node.count, left = node.left, right = node.right }, Tree)
  if word == node.word then
    copy.count = copy.count + 1
  else
    local side = word < node.word and "left" or "right"
    copy[side] = Tree.with(node[side], word)
  end
  return copy
end
function Tree:each(visit)
  if self.left then self.left:each(visit) end
  visit(self)
  if self.right then self.right:each(visit) end
end

local root, lines = nil, {}
for word in text:gmatch("%a+") do root = Tree.with(root, word) end
root:each(function(node) table.insert(lines, ("%04d %s"):format(node.count, node.word)) end)
table.sort(lines, function(a, b) return a > b end)
print(#lines .. " words", table.concat(lines, ", ", 1, 5))
