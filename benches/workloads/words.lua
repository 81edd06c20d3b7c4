-- Workload "words": scanning a long text character by character, to count its words and build a copy in title case.
local COUNT, STEPS = 1500, 200
local VOCABULARY = {
  "the", "a", "knight", "dragon", "sleeps", "under", "old", "bridge", "and", "guards", "her", "gold", "from",
  "wandering", "merchants", "of", "north",
}
local sub, upper = string.sub, string.upper
local words, sentences, longest, found = 0, 0, 0, 0

local seed = 1
local function random(below)
  seed = seed * 48271 % 2147483647
  return seed % below
end

local function scan(source)
  local built, run = {}, 0
  for i = 1, #source do
    local letter = sub(source, i, i)
    if letter == " " or letter == "," or letter == "." then
      if run > 0 then
        words = words + 1
        if run > longest then longest = run end
        run = 0
      end
      if letter == "." then sentences = sentences + 1 end
    else
      if run == 0 then letter = upper(letter) end
      run = run + 1
    end
    built[i] = letter
  end
  return table.concat(built)
end

local parts = {}
for i = 1, COUNT do
  local word = VOCABULARY[1 + random(#VOCABULARY)]
  local roll = random(10)
  parts[i] = word .. (roll == 0 and ". " or roll == 1 and ", " or " ")
end
local story = table.concat(parts)
for _ = 1, STEPS do
  local titled = scan(story)
  found = found + #titled + (titled:find("Dragon. The", 1, true) or 0) - 1
end

print(string.format("words %d %d %d %d", words, sentences, longest, found))
