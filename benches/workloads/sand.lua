-- Sand and water fall inside a wall, for 200 frames. Each frame visits every cell in a new random order.
local SIZE <const>, AIR <const>, WALL <const>, WATER <const>, SAND <const> = 300, 0, 1, 2, 3
local random = math.random

-- A cell is one integer, with its type in the low byte and its fade above that.
local cells, order = {}, {}
for y = 0, SIZE - 1 do
  for x = 0, SIZE - 1 do
    local pattern, kind = (7 * x + 13 * y) % 10, AIR
    if x % (SIZE - 1) == 0 or y % (SIZE - 1) == 0 then kind = WALL
    elseif pattern < 2 then kind = SAND
    elseif pattern < 4 then kind = WATER end
    cells[#cells + 1] = kind + 256 * random(0, 100)
    order[#order + 1] = #cells
  end
end

for _ = 1, 200 do
  for last = #order, 2, -1 do
    local other = random(last)
    order[last], order[other] = order[other], order[last]
  end
  for turn = 1, #order do
    local here = order[turn]
    local me = cells[here]
    local kind, target = me & 255, here + SIZE
    if kind == SAND then
      local found = cells[target] & 255
      if found ~= AIR and found ~= WATER then
        target = target + (random(0) & 2) - 1
        found = cells[target] & 255
      end
      if found == AIR or found == WATER then cells[here], cells[target] = cells[target], me end
    elseif kind == WATER then
      if cells[target] & 255 ~= AIR then
        target = target + (random(0) & 2) - 1
        if cells[target] & 255 ~= AIR then target = target - SIZE end
      end
      if cells[target] & 255 == AIR then cells[here], cells[target] = cells[target], me end
    end
  end
end

local counts = { [AIR] = 0, [WALL] = 0, [WATER] = 0, [SAND] = 0 }
for _, cell in ipairs(cells) do counts[cell & 255] = counts[cell & 255] + 1 end
local has_settled = cells[20 * SIZE + 151] & 255 == AIR and cells[295 * SIZE + 151] & 255 ~= AIR
print("sand " .. counts[SAND] .. " " .. counts[WATER] .. " " .. tostring(has_settled))
