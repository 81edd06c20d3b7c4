-- Workload "records": an inventory of small records that is searched, updated, inserted into and removed from.
local TRADES, STEPS = 200, 500
local MATERIALS = { "wood", "bone", "iron", "steel", "silver", "gold", "glass", "jade", "coral", "amber" }
local THINGS = { "sword", "axe", "bow", "shield", "helmet", "ring", "amulet", "key", "lamp", "cup", "flute", "mask" }
local insert, remove, min = table.insert, table.remove, math.min
local names, inventory, gold, worth = {}, {}, 0, 0

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function find(name)
  for i = 1, #inventory do
    if inventory[i].name == name then return i end
  end
end

local function gain(name, count, price)
  local slot = find(name)
  if slot then
    local record = inventory[slot]
    record.count = record.count + count
  else
    slot = 1
    while slot <= #inventory and inventory[slot].price >= price do slot = slot + 1 end
    insert(inventory, slot, { name = name, count = count, price = price })
  end
end

local function sell(name, count)
  local slot = find(name)
  if slot then
    local record = inventory[slot]
    local sold = min(count, record.count)
    gold = gold + sold * record.price
    record.count = record.count - sold
    if record.count == 0 then remove(inventory, slot) end
  end
end

for _, material in ipairs(MATERIALS) do
  for _, thing in ipairs(THINGS) do names[#names + 1] = material .. " " .. thing end
end
for _ = 1, STEPS do
  for _ = 1, TRADES do
    local pick, amount = random(#names), random(5)
    if random(2) == 0 then
      gain(names[pick + 1], 1 + amount, 1 + pick * 37 % 90)
    else
      sell(names[pick + 1], 2 + amount)
    end
  end
  for i = 1, #inventory do
    local record = inventory[i]
    worth = worth + record.count * record.price
  end
end

print(string.format("records %d %d %d", #inventory, gold, worth))
