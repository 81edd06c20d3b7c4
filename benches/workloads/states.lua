-- Workload "states": guards with a state machine on texts, which call small helper functions.
local COUNT, STEPS = 1000, 1100
local abs = math.abs
local guards, intruder, changes, strikes = {}, 0, 0, 0

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function clamp(value, low, high)
  if value < low then return low end
  if value > high then return high end
  return value
end

local function lerp(a, b, share)
  return a + (b - a) * share
end

local function enter(self, name, steps)
  self.state, self.timer = name, steps
  changes = changes + 1
end

local function on_step(self)
  self.timer = self.timer - 1
  local state = self.state
  if state == "idle" then
    if self.timer <= 0 then
      self.goal = random(960)
      enter(self, "patrol", 120)
    end
  elseif state == "patrol" then
    self.x = self.x + clamp(self.goal - self.x, -2, 2)
    if abs(intruder - self.x) < 60 then
      enter(self, "chase", 90)
    elseif self.timer <= 0 or abs(self.goal - self.x) < 1 then
      enter(self, "idle", 20)
    end
  elseif state == "chase" then
    self.x = lerp(self.x, intruder, 0.15)
    self.energy = clamp(self.energy - 2, 0, 100)
    if abs(intruder - self.x) < 20 then strikes = strikes + 1 end
    if self.energy == 0 or self.timer <= 0 then enter(self, "rest", 80) end
  else
    self.energy = lerp(self.energy, 100, 0.05)
    if self.energy > 95 or self.timer <= 0 then enter(self, "idle", 10) end
  end
end

for i = 1, COUNT do
  guards[i] = { state = "idle", x = random(960), timer = random(60), goal = 0, energy = 100 }
end
for step = 1, STEPS do
  intruder = step * 3 % 960
  for i = 1, #guards do on_step(guards[i]) end
end

local sum = 0
for _, guard in ipairs(guards) do sum = sum + (guard.x + guard.energy) end
print(string.format("states %d %d %d", changes, strikes, math.floor(sum)))
