-- Workload "flock": boids that steer by one another's positions and velocities.
local COUNT, STEPS = 150, 150
local sqrt = math.sqrt
local boids, sightings = {}, 0

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function on_step(self)
  local x, y, vx, vy = self.x, self.y, self.vx, self.vy
  local seen, toward_x, toward_y, heading_x, heading_y, away_x, away_y = 0, 0, 0, 0, 0, 0, 0
  for i = 1, #boids do
    local other = boids[i]
    if other ~= self then
      local dx, dy = other.x - x, other.y - y
      local squared = dx * dx + dy * dy
      if squared < 6400 then
        seen = seen + 1
        toward_x, toward_y = toward_x + dx, toward_y + dy
        heading_x, heading_y = heading_x + other.vx, heading_y + other.vy
        if squared < 400 then
          away_x, away_y = away_x - dx, away_y - dy
        end
      end
    end
  end
  if seen > 0 then
    vx = vx + (toward_x / seen * 0.005 + (heading_x / seen - vx) * 0.05 + away_x * 0.03)
    vy = vy + (toward_y / seen * 0.005 + (heading_y / seen - vy) * 0.05 + away_y * 0.03)
    sightings = sightings + seen
  end
  local speed = sqrt(vx * vx + vy * vy)
  if speed > 4 then
    local share = 4 / speed
    vx, vy = vx * share, vy * share
  end
  self.x, self.y, self.vx, self.vy = (x + vx) % 960, (y + vy) % 720, vx, vy
end

for i = 1, COUNT do
  boids[i] = { x = random(960), y = random(720), vx = (random(41) - 20) / 10, vy = (random(41) - 20) / 10 }
end
for _ = 1, STEPS do
  for i = 1, #boids do on_step(boids[i]) end
end

local sum = 0
for _, boid in ipairs(boids) do sum = sum + (boid.x + boid.y) end
print(string.format("flock %d %d", sightings, math.floor(sum)))
