-- Workload "bullets": bullets that are created, fly, hit waves of enemies and are destroyed.
local GUNS, LANES, STEPS = 3, 24, 560
-- Half of a bullet's box plus half of an enemy's.
local REACH_X, REACH_Y = 2 + 12, 4 + 12
local bullets, enemies = {}, {}
local hits, misses, kills, score = 0, 0, 0, 0

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function enemy_at(x, y)
  for i = 1, #enemies do
    local enemy = enemies[i]
    local dx = enemy.x - x
    if dx < REACH_X and dx > -REACH_X then
      local dy = enemy.y - y
      if dy < REACH_Y and dy > -REACH_Y then return enemy end
    end
  end
end

local function swap_remove(list, i)
  list[i] = list[#list]
  list[#list] = nil
end

for step = 1, STEPS do
  if step % 40 == 1 then
    for lane = 0, LANES - 1 do
      if random(3) == 0 then
        enemies[#enemies + 1] = { x = 20 + lane * 40, y = -40, vx = 0, vy = 60, health = 12 }
      end
    end
  end
  for _ = 1, GUNS do
    bullets[#bullets + 1] = { x = random(960) + 0.5, y = 720.5, vx = 0, vy = -480 }
  end
  for i = 1, #enemies do
    local enemy = enemies[i]
    enemy.x, enemy.y = enemy.x + enemy.vx / 60, enemy.y + enemy.vy / 60
  end
  for i = #bullets, 1, -1 do
    local bullet = bullets[i]
    bullet.x, bullet.y = bullet.x + bullet.vx / 60, bullet.y + bullet.vy / 60
    local enemy = enemy_at(bullet.x, bullet.y)
    if enemy then
      enemy.health = enemy.health - 1
      hits = hits + 1
      swap_remove(bullets, i)
    elseif bullet.y < 0 then
      misses = misses + 1
      swap_remove(bullets, i)
    end
  end
  for i = #enemies, 1, -1 do
    local enemy = enemies[i]
    if enemy.health <= 0 then
      kills = kills + 1
      score = score + 720 - enemy.y
      swap_remove(enemies, i)
    elseif enemy.y > 640.5 then
      swap_remove(enemies, i)
    end
  end
end

print(string.format("bullets %d %d %d %d", hits, misses, kills, score))
