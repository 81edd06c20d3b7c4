-- Workload "lists": filling, changing and reading a list of numbers; making, joining and splitting texts.
local STEPS = 100
local sum, letters = 0, 0
local max = math.max

local function numbers()
  local items = {}
  for i = 0, 9999 do
    items[#items + 1] = i * 7 % 100
  end
  for i = 1, #items - 1 do
    items[i] = max(items[i], items[i + 1])
  end
  for i = 1, #items do
    sum = sum + items[i]
  end
end

local function words()
  local made = {}
  for i = 0, 999 do
    made[#made + 1] = "word" .. i
  end
  for word in table.concat(made, " "):gmatch("[^ ]+") do
    if word:find("7", 1, true) then
      letters = letters + #word:upper()
    end
  end
end

for _ = 1, STEPS do
  numbers()
  words()
end

print(string.format("lists %.14g %.14g", sum, letters))
