-- Workload "loop": arithmetic and a branch.
local N = 10000000
local total = 0.0

local function on_start()
  for i = 0, N - 1 do
    if i % 3 == 0 then
      total = total + i * 2
    else
      total = total - 1
    end
  end
end

on_start()
print(string.format("loop %.0f", total))
