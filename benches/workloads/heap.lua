-- Workload "heap": Dijkstra's search of a grid, with a binary heap in a list.
local SIDE, STEPS = 64, 40
local CELLS = SIDE * SIDE
local floor = math.floor
local tolls, heap, best = {}, {}, {}

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function push(entry)
  local at = #heap + 1
  while at > 1 do
    local parent = floor(at / 2)
    if heap[parent] <= entry then break end
    heap[at] = heap[parent]
    at = parent
  end
  heap[at] = entry
end

local function pop()
  local size = #heap - 1
  local top, entry = heap[1], heap[size + 1]
  heap[size + 1] = nil
  if size > 0 then
    local at = 1
    while at * 2 <= size do
      local child = at * 2
      if child < size and heap[child + 1] < heap[child] then child = child + 1 end
      if entry <= heap[child] then break end
      heap[at] = heap[child]
      at = child
    end
    heap[at] = entry
  end
  return top
end

-- Cells count from 0. An entry holds both a cost and a cell, and sorts by cost.
local function relax(cell, cost)
  local total = cost + tolls[cell + 1]
  if total < best[cell + 1] then
    best[cell + 1] = total
    push(total * CELLS + cell)
  end
end

local function search(source)
  best = {}
  for i = 1, CELLS do best[i] = 1000000 end
  best[source + 1] = 0
  push(source)
  while #heap > 0 do
    local least = pop()
    local cell, cost = least % CELLS, floor(least / CELLS)
    if cost == best[cell + 1] then
      if cell % SIDE > 0 then relax(cell - 1, cost) end
      if cell % SIDE < SIDE - 1 then relax(cell + 1, cost) end
      if cell >= SIDE then relax(cell - SIDE, cost) end
      if cell < CELLS - SIDE then relax(cell + SIDE, cost) end
    end
  end
end

for i = 1, CELLS do tolls[i] = 1 + random(9) end
local sum = 0
for _ = 1, STEPS do
  search(random(CELLS))
  for i = 1, CELLS do sum = sum + best[i] end
end

print(string.format("heap %d", sum))
