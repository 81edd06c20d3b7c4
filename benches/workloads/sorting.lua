-- Workload "sorting": insertion sort and merge sort, as functions that take a list and return it.
local STEPS = 80
local floor, move = math.floor, table.move
local sum = 0

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function scores(count)
  local made = {}
  for i = 1, count do made[i] = random(10000) end
  return made
end

local function weigh(items)
  for i = 1, #items do sum = sum + items[i] * i end
end

local function insertion_sort(items)
  for i = 2, #items do
    local at, held = i, items[i]
    while at > 1 and items[at - 1] > held do
      items[at] = items[at - 1]
      at = at - 1
    end
    items[at] = held
  end
  return items
end

local function merge(left, right)
  local taken, count, i, j, lefts, rights = {}, 0, 1, 1, #left, #right
  while i <= lefts and j <= rights do
    count = count + 1
    if left[i] <= right[j] then
      taken[count] = left[i]
      i = i + 1
    else
      taken[count] = right[j]
      j = j + 1
    end
  end
  if i <= lefts then return move(left, i, lefts, count + 1, taken) end
  return move(right, j, rights, count + 1, taken)
end

local function merge_sort(items)
  if #items < 2 then return items end
  local middle = floor(#items / 2)
  return merge(merge_sort(move(items, 1, middle, 1, {})), merge_sort(move(items, middle + 1, #items, 1, {})))
end

for _ = 1, STEPS do
  weigh(insertion_sort(scores(300)))
  weigh(merge_sort(scores(1000)))
end

print(string.format("sorting %d", sum))
