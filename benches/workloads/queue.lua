-- Workload "queue": a breadth-first search of a maze with a queue, and a depth-first one with a stack.
local SIDE, STEPS = 100, 56
local MOVES = { 1, SIDE, -1, -SIDE }
local walls, floors = {}, {}

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function breadth_first(source)
  local away, sum = {}, 0
  for i = 1, #walls do away[i] = -1 end
  away[source] = 0
  local queue, head, tail = { source }, 1, 1
  while head <= tail do
    local cell = queue[head]
    head = head + 1
    sum = sum + away[cell]
    for i = 1, #MOVES do
      local beside = cell + MOVES[i]
      if not walls[beside] and away[beside] < 0 then
        away[beside] = away[cell] + 1
        tail = tail + 1
        queue[tail] = beside
      end
    end
  end
  return sum
end

local function depth_first(source)
  local seen, sum = {}, 0
  for i = 1, #walls do seen[i] = false end
  seen[source] = true
  local stack, height = { source }, 1
  while height > 0 do
    local cell = stack[height]
    height = height - 1
    sum = sum + height
    for i = 1, #MOVES do
      local beside = cell + MOVES[i]
      if not walls[beside] and not seen[beside] then
        seen[beside] = true
        height = height + 1
        stack[height] = beside
      end
    end
  end
  return sum
end

for y = 1, SIDE do
  for x = 1, SIDE do
    local is_wall = random(4) == 0 or x == 1 or y == 1 or x == SIDE or y == SIDE
    walls[#walls + 1] = is_wall
    if not is_wall then floors[#floors + 1] = #walls end
  end
end
local distances, depths = 0, 0
for _ = 1, STEPS do
  local source = floors[1 + random(#floors)]
  distances = distances + breadth_first(source)
  depths = depths + depth_first(source)
end

print(string.format("queue %d %d", distances, depths))
