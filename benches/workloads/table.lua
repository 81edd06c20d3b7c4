-- Workload "table": cocktail shaker sort of one column.
local ROWS = 1500
local column = {}
local comparisons, swaps = 0, 0

local function exchange(a, b)
  column[a], column[b] = column[b], column[a]
  swaps = swaps + 1
end

local function sort(values)
  local lo, hi = 1, ROWS
  while true do
    local swapped = false
    for i = lo, hi - 1 do
      comparisons = comparisons + 1
      if values[i] > values[i + 1] then
        exchange(i, i + 1)
        swapped = true
      end
    end
    if not swapped then return end
    hi = hi - 1

    swapped = false
    for i = hi - 1, lo, -1 do
      comparisons = comparisons + 1
      if values[i] > values[i + 1] then
        exchange(i, i + 1)
        swapped = true
      end
    end
    if not swapped then return end
    lo = lo + 1
  end
end

for i = 0, ROWS - 1 do
  column[i + 1] = (7.0 * i + 3) % ROWS
end
sort(column)
print(string.format("table %d %d", comparisons, swaps))
