-- Workload "turrets": many turrets and drones that aim at or chase the nearest of a few raiders.
local RAIDERS, DEFENDERS, STEPS = 6, 300, 640
local sqrt, huge = math.sqrt, math.huge
local raiders, turrets, drones, shots, stings = {}, {}, {}, 0, 0

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function nearest(x, y, objects)
  local best, least = nil, huge
  for i = 1, #objects do
    local object = objects[i]
    local dx, dy = object.x - x, object.y - y
    local squared = dx * dx + dy * dy
    if squared < least then best, least = object, squared end
  end
  return best
end

local function step_raider(self)
  self.x, self.y = self.x + self.drift_x, self.y + self.drift_y
  if self.x < 0 or self.x > 960 then self.drift_x = -self.drift_x end
  if self.y < 0 or self.y > 720 then self.drift_y = -self.drift_y end
end

local function step_turret(self)
  self.reload = self.reload - 1
  local target = nearest(self.x, self.y, raiders)
  local dx, dy = target.x - self.x, target.y - self.y
  local distance = sqrt(dx * dx + dy * dy)
  if distance < 250 then
    local wanted_x, wanted_y = dx / distance, dy / distance
    local aim_x, aim_y = self.aim_x + wanted_x * 0.2, self.aim_y + wanted_y * 0.2
    local length = sqrt(aim_x * aim_x + aim_y * aim_y)
    self.aim_x, self.aim_y = aim_x / length, aim_y / length
    if self.reload <= 0 and self.aim_x * wanted_x + self.aim_y * wanted_y > 0.98 then
      shots = shots + 1
      self.reload = 20
    end
  end
end

local function step_drone(self)
  local target = nearest(self.x, self.y, raiders)
  local dx, dy = target.x - self.x, target.y - self.y
  local distance = sqrt(dx * dx + dy * dy)
  if distance > 30 then
    self.x, self.y = self.x + dx / distance * self.speed, self.y + dy / distance * self.speed
  else
    stings = stings + 1
  end
end

for i = 0, RAIDERS - 1 do
  raiders[i + 1] = { x = random(960), y = random(720), drift_x = 1.13 + i * 0.31, drift_y = 2.57 - i * 0.83 }
end
for i = 0, DEFENDERS - 1 do
  turrets[i + 1] = { x = random(960), y = random(720), aim_x = 1, aim_y = 0, reload = 0 }
  drones[i + 1] = { x = random(960), y = random(720), speed = 0.5 + i / 300 }
end
for _ = 1, STEPS do
  for i = 1, #raiders do step_raider(raiders[i]) end
  for i = 1, #turrets do step_turret(turrets[i]) end
  for i = 1, #drones do step_drone(drones[i]) end
end

local sum = 0
for _, drone in ipairs(drones) do sum = sum + (drone.x + drone.y) end
print(string.format("turrets %d %d %d", shots, stings, math.floor(sum)))
