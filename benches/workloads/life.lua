-- Workload "life": Conway's life on a list of lists, with a function that counts neighbours.
local SIDE, STEPS = 64, 100
local board, population = {}, 0

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function neighbours(x, y)
  local sum = 0
  for dy = -1, 1 do
    local row = board[(y + dy - 1) % SIDE + 1]
    for dx = -1, 1 do
      sum = sum + row[(x + dx - 1) % SIDE + 1]
    end
  end
  return sum - board[y][x]
end

local function generation()
  local fresh = {}
  for y = 1, SIDE do
    local row = {}
    for x = 1, SIDE do
      local count = neighbours(x, y)
      if count == 3 or (count == 2 and board[y][x] == 1) then
        row[x] = 1
        population = population + 1
      else
        row[x] = 0
      end
    end
    fresh[y] = row
  end
  board = fresh
end

for y = 1, SIDE do
  local row = {}
  for x = 1, SIDE do row[x] = random(3) == 0 and 1 or 0 end
  board[y] = row
end
for _ = 1, STEPS do generation() end

print(string.format("life %d", population))
