-- A filter that never returns: it converts texts for pandoc.py, which saves starting pandoc for each one.
-- A request is the line "FROM TO LENGTH" and a text; a reply is the line "ok|failed LENGTH" and a text.
local function convert(text, from, to)
  return pandoc.write(pandoc.read(text, from), to, { wrap_text = "wrap-preserve" })
end

for header in io.lines() do
  local from, to, length = header:match("(%S+) (%S+) (%d+)")
  local text = length == "0" and "" or io.read(tonumber(length))
  local ok, result = pcall(convert, text, from, to)
  result = tostring(result)
  io.write(ok and "ok " or "failed ", #result, "\n", result)
  io.flush()
end
os.exit(0)
