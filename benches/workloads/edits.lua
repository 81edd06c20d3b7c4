-- Workload "edits": the edit distances of pairs of words, with two rows.
local COUNT, STEPS, LETTERS = 200, 100, "etaoinshrdlu"
local byte, min = string.byte, math.min

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function edit_distance(a, b)
  local previous, current = {}, {}
  for j = 1, #b + 1 do previous[j] = j - 1 end
  for i = 1, #a do
    local letter = byte(a, i)
    current[1] = i
    for j = 1, #b do
      local cost = letter == byte(b, j) and 0 or 1
      current[j + 1] = min(previous[j + 1] + 1, current[j] + 1, previous[j] + cost)
    end
    previous, current = current, previous
  end
  return previous[#b + 1]
end

local words = {}
for i = 1, COUNT do
  local letters = {}
  for j = 1, 4 + random(9) do
    local pick = 1 + random(#LETTERS)
    letters[j] = LETTERS:sub(pick, pick)
  end
  words[i] = table.concat(letters)
end
local sum, close = 0, 0
for step = 1, STEPS do
  local typed = words[step % #words + 1]
  for i = 1, #words do
    local edits = edit_distance(typed, words[i])
    sum = sum + edits
    if edits <= 4 then close = close + 1 end
  end
end

print(string.format("edits %d %d", sum, close))
