-- Workload "timers": many repeating timers, kept in a list for each step in which some are due.
local COUNT, STEPS = 10000, 1000
local sum, due = 0, {}

local function schedule(timer, step)
  local list = due[step]
  if not list then
    list = {}
    due[step] = list
  end
  list[#list + 1] = timer
end

local function ring(self)
  self.rings = self.rings + 1
  sum = sum + self.rings
end

for i = 0, COUNT - 1 do
  local clock = { period = 1 + i % 20, rings = 0 }
  schedule({ owner = clock, period = clock.period, handler = ring, is_running = true }, clock.period)
end

for step = 1, STEPS do
  local list = due[step] or {}
  due[step] = nil
  for i = 1, #list do
    local timer = list[i]
    if timer.is_running then
      schedule(timer, step + timer.period)
      timer.handler(timer.owner)
    end
  end
end

print(string.format("timers %.14g", sum))
