-- Workload "boards": reading and changing a list of lists.
local SIDE, STEPS = 100, 300
board, sum = {}, 0

for y = 1, SIDE do
  board[y] = {}
  for x = 1, SIDE do
    board[y][x] = x + y - 2
  end
end

for _ = 1, STEPS do
  for y = 1, SIDE - 1 do
    for x = 1, SIDE - 1 do
      board[y][x] = (board[y + 1][x] + board[y][x + 1] + 1) % 1000
      sum = sum + board[y][x]
    end
  end
end

print(string.format("boards %d", sum))
