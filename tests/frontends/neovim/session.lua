-- Edits the starter game through Neovim's own client. An error ends Neovim with a failure.

local function wait(what, is_done)
  assert(vim.wait(20000, is_done, 10), "no " .. what .. ": " .. vim.inspect(vim.diagnostic.get()))
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

local function go_to(words)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search("\\V" .. words) > 0, words)
end

local function replace(old, new)
  go_to(old)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #old, { new })
end

local function ask(method, extra)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), extra or {})
  local response = assert(vim.lsp.get_clients()[1]:request_sync(method, params, 20000, 0))
  return assert(response.result, method .. ": " .. vim.inspect(response.err))
end

local function errors()
  return vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.ERROR })
end

local function fix(title)
  wait("error", function() return #errors() == 1 end)
  vim.api.nvim_win_set_cursor(0, { errors()[1].lnum + 1, errors()[1].col })
  local is_wanted = function(action) return action.title:find(title, 1, true) ~= nil end
  vim.lsp.buf.code_action({ filter = is_wanted, apply = true })
  wait("fix", function() return #errors() == 0 end)
end

vim.cmd.edit("My Game/components/keep-score.json")
vim.bo.fileformat = "dos"
wait("server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)

-- An unsaved mistake is marked in its place, even after an emoji, and the suggestion mends it.
replace('"next": "loseLife"', '"note": "🎲", "next": "loseLive"')
wait("error", function() return #errors() == 1 end)
local mark = errors()[1]
local marked = vim.api.nvim_buf_get_text(0, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})[1]
assert(marked:gsub('"', "") == "loseLive", marked)
fix("loseLife")
assert(text():find('"🎲", "next": "loseLife" }', 1, true))

-- A fix declares a missing variable in another file.
replace('"value": 3,', '"value": { "expr": "3 + $bonus" },')
fix("bonus")
assert(text(vim.fn.bufnr("game.json")):find('"bonus"'))

go_to("bonus")
local offered = ask("textDocument/completion")
assert(vim.iter(offered.items or offered):any(function(item) return item.label:find("lives") end))

go_to("set_state")
assert(ask("textDocument/hover").contents.value:find("state"))

go_to('addPoints" }')
vim.lsp.buf.definition()
wait("jump", function() return vim.api.nvim_get_current_line():find('"addPoints":') end)

go_to('caught"')
local uses = ask("textDocument/references", { context = { includeDeclaration = true } })
assert(vim.iter(uses):any(function(use) return use.uri:find("fall.json") end))

go_to('score"')
local row, column = unpack(vim.api.nvim_win_get_cursor(0))
wait("colours", function() return #(vim.lsp.semantic_tokens.get_at_pos(0, row - 1, column) or {}) > 0 end)
vim.lsp.buf.rename("points")
wait("rename", function() return not text():find("$score", 1, true) end)

for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
  if vim.bo[buffer].modified then
    vim.api.nvim_set_current_buf(buffer)
    wait("server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
    vim.lsp.buf.format({ timeout_ms = 20000 })
  end
end
vim.cmd.wall()
print("The session is over.")
