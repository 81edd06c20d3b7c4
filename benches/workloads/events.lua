-- Workload "events": a broadcast to many objects, and an event sent to each of them.
local COUNT, STEPS = 1000, 1000
local sum = 0

local Unit = {}
function Unit.pulse(self, amount)
  self.charge = self.charge + amount
end
function Unit.hit(self, damage)
  sum = sum + (self.charge - damage)
end

local listeners = { pulse = {} }

local function send(target, event, value)
  local handler = target.is_alive and target.kind[event]
  if handler then
    handler(target, value)
  end
end

local function broadcast(event, value)
  local audience = listeners[event]
  for i = 1, #audience do
    local listener = audience[i]
    if listener.is_alive then
      listener.kind[event](listener, value)
    end
  end
end

local units = {}
for i = 1, COUNT do
  units[i] = { kind = Unit, is_alive = true, charge = 0 }
  listeners.pulse[i] = units[i]
end

for step = 1, STEPS do
  broadcast("pulse", step % 7)
  for i = 1, #units do
    send(units[i], "hit", (i - 1) % 5)
  end
end

print(string.format("events %.14g", sum))
