-- Workload "waits": many coroutines that sleep, kept in a list for each step in which some wake.
local COUNT, STEPS = 10000, 500
local sum, due = 0, {}
local resume, yield = coroutine.resume, coroutine.yield

local function run(flow, step, ...)
  local _, steps = resume(flow, ...)
  local list = due[step + steps]
  if not list then
    list = {}
    due[step + steps] = list
  end
  list[#list + 1] = flow
end

local function sleeper(self)
  local pass = 0
  while true do
    yield(self.period)
    sum = sum + pass
    pass = pass + 1
  end
end

for i = 0, COUNT - 1 do
  run(coroutine.create(sleeper), 0, { period = 1 + i % 20 })
end

for step = 1, STEPS do
  local list = due[step] or {}
  due[step] = nil
  for i = 1, #list do
    run(list[i], step)
  end
end

print(string.format("waits %.14g", sum))
