-- Calls the functions that gx replaces, and gives a line for each call.

local lines = {}

local function show(value)
    if type(value) ~= "table" then return type(value) == "function" and "function" or ("%q"):format(value) end
    local items = {}
    for index = 1, value.n or #value do items[index] = show(value[index]) end
    return "{" .. table.concat(items, ",") .. "}"
end

local function note(name, work, ...)
    local outcome, parts = table.pack(pcall(work, ...)), { name }
    for _, values in ipairs({ table.pack(...), outcome }) do
        for index = 1, values.n do parts[#parts + 1] = show(values[index]) end
        parts[#parts + 1] = "|"
    end
    lines[#lines + 1] = table.concat(parts, " ")
end

local function pick(choices) return choices[math.random(#choices)] end

local function joined(choices, most)
    local text = ""
    for _ = 1, math.random(0, most) do text = text .. pick(choices) end
    return text
end

local BYTES = { "a", "a", "a", "b", "b", " ", " ", "1", "(", ")", "]", "-", "^", "%", "\0", "\200" }
local PARTS = {
    "a", "b", ".", " ", "%s", "%S", "%a", "%d", "%W", "[ab]", "[^a]", "[a-c1]", "[%s%]]", "[]]", "[a-]", "*", "+", "-", "?",
    "a*", "a-", ".*", ".-", "%s*", "b+", "(", ")", "(a*)", "(.-)", "(.)", "()", "%1", "%2", "%b()", "%baa", "%f[%w]", "%f[^a]",
    "^", "$", "%", "[", "]", "%f", "%b", "%0", "\0",
}
local REPLACEMENTS = {
    "", "x", "<%0>", "%1%1", "%2", "%%", "%", 7, { a = "A", b = false, [1] = 2.5, [" "] = true },
    function(first, second) return second or first end, function() end,
}

local function all_matches(...)
    local found = {}
    for first, second in string.gmatch(...) do found[#found + 1] = { first, second } end
    return found
end

math.randomseed(16)
for _ = 1, 5000 do
    local subject, pattern, start = joined(BYTES, 12), joined(PARTS, 5), pick({ 1, 1, 1, 0, 3, -2, -20, 13 })
    note("find", function(...) return table.pack(string.find(...)) end, subject, pattern, start, math.random(8) == 1)
    note("match", function(...) return table.pack(string.match(...)) end, subject, pattern, start)
    note("gmatch", all_matches, subject, pattern, start)
    note("gsub", function(...) return table.pack(string.gsub(...)) end, subject, pattern, pick(REPLACEMENTS), pick({ 99, 99, 2, 0 }))
end

local every_byte = ""
for byte = 0, 255 do every_byte = every_byte .. string.char(byte) end
for class in ("acdglpsuwxzACDGLPSUWXZ"):gmatch(".") do note("class", string.gsub, every_byte, "%" .. class, "") end
note("many", string.gsub, every_byte:rep(9), "%a", string.upper)

for _, code in ipairs({
    "string.rep('ab', 3, ', ')", "string.rep('ab', 1, ', ')", "string.rep('ab', -1)", "string.rep(1.0, '2')",
    "string.rep('a', 1.5)", "string.find(nil, 'a')", "string.match('a', {})", "string.find(120, 2)",
    "string.gsub('a', 'a', true)", "string.find('a', 'a', 'x')", "string.gsub('a', 'a', function() error({ 1 }) end)",
    "table.sort(list)", "table.sort(list, function(a, b) return a > b end)", "table.sort(list, math.ult)",
    "pcall(table.sort, { 1, 'a' })", "table.sort(list, 1)", "table.sort(list, function() error('own') end)",
    "table.insert(list, 4)", "table.insert(list, 1, 4)", "table.insert(list, 9, 4)", "table.insert(list)",
    "table.insert(nil, 1)", "table.remove(list)", "table.remove(list, 1)", "table.remove({})", "table.remove(list, 9)",
    "table.move(list, 1, 3, 2)", "table.move(list, 1, 3, 2, list)", "table.move(list, 2, 3, 1, {})",
    "table.concat(list, '-', 2)", "table.concat({ {} })", "table.concat(setmetatable({}, { __index = list }), '', 1, 3)",
    "table.remove(setmetatable(list, {}), 2)", "xpcall(error, function(why) return why .. '!' end, 'no')",
    "load('return x', 'chunk', 't', { x = 1 })()", "load('return type(print)')()",
}) do
    note(code, load("local list = ... return table.pack(" .. code .. ")", "=code"), { 3, 1, 2 })
end

return table.concat(lines, "\n")
