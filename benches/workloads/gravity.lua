-- Workload "gravity": bodies in lists of vectors, each of which attracts all the others.
local COUNT, STEPS = 64, 500
local sqrt = math.sqrt
local positions, velocities, masses = {}, {}, {}

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function attract()
  for i = 1, #positions do
    local here, velocity, mass = positions[i], velocities[i], masses[i]
    for j = i + 1, #positions do
      local there, other_velocity, other_mass = positions[j], velocities[j], masses[j]
      local dx, dy = there.x - here.x, there.y - here.y
      local squared = dx * dx + dy * dy + 25
      local strength = 0.5 / (squared * sqrt(squared))
      local pull_x, pull_y = dx * strength, dy * strength
      velocity.x = velocity.x + pull_x * other_mass
      velocity.y = velocity.y + pull_y * other_mass
      other_velocity.x = other_velocity.x - pull_x * mass
      other_velocity.y = other_velocity.y - pull_y * mass
    end
  end
end

for i = 1, COUNT do
  local x, y = random(960), random(720)
  positions[i] = { x = x, y = y }
  velocities[i] = { x = (360 - y) / 300, y = (x - 480) / 300 }
  masses[i] = 10 + random(50)
end
for _ = 1, STEPS do
  attract()
  for i = 1, #positions do
    local position, velocity = positions[i], velocities[i]
    position.x, position.y = position.x + velocity.x * 0.5, position.y + velocity.y * 0.5
  end
end

local energy, spread = 0, 0
for i, velocity in ipairs(velocities) do
  local position = positions[i]
  energy = energy + masses[i] * (velocity.x * velocity.x + velocity.y * velocity.y) / 2
  spread = spread + sqrt(position.x * position.x + position.y * position.y)
end
print(string.format("gravity %d %d", math.floor(energy * 1000), math.floor(spread)))
