-- Stands in for the parts of Lua's library that could outlive a call's timeout. Errors name the script's own line.

local native = ...
local check, search = native.check, native.search
local error, getmetatable, pcall, rawequal, select, setmetatable, tonumber, type, xpcall =
    error, getmetatable, pcall, rawequal, select, setmetatable, tonumber, type, xpcall
local byte, format, match, sub, tointeger = string.byte, string.format, string.match, string.sub, math.tointeger
local concat, insert, move, remove, sort = table.concat, table.insert, table.move, table.remove, table.sort

-- Lua's ways to catch an error must not catch the one that stops a call.

local function checked(...)
    check()
    return ...
end

local function guarded(catch)
    return function(...) return checked(catch(...)) end
end

_G.pcall, _G.load = guarded(pcall), guarded(load)
coroutine.resume, coroutine.close = guarded(coroutine.resume), guarded(coroutine.close)

-- The handler of an error that the hook raised would run with the hook turned off.
function _G.xpcall(work, handler, ...)
    local function handle(why)
        if native.has_ended() then return why end
        return handler(why)
    end
    return checked(xpcall(work, type(handler) == "function" and handle or handler, ...))
end

-- Strings

local BAD_ARGUMENT = "bad argument #%d to '%s' (%s)"

local function text(value, index, name)
    local kind = type(value)
    if kind == "string" then return value end
    if kind == "number" then return value .. "" end
    error(format(BAD_ARGUMENT, index, name, "string expected, got " .. kind), 3)
end

local function integer(value, index, name, default)
    if value == nil and default then return default end
    local number = tonumber(value)
    if not number then error(format(BAD_ARGUMENT, index, name, "number expected, got " .. type(value)), 3) end
    return tointeger(number) or error(format(BAD_ARGUMENT, index, name, "number has no integer representation"), 3)
end

local function offset(subject, position)
    if position > 0 then return position - 1 end
    return (position == 0 or position < -#subject) and 0 or #subject + position
end

local function results(first, ...)
    if first == false then error((...), 2) end
    return first, ...
end

local function captures(first, last, ...)
    if first == false then error(last, 2) end
    if first then return ... end
    return nil
end

function string.find(subject, pattern, start, plain)
    subject, pattern = text(subject, 1, "find"), text(pattern, 2, "find")
    local from = offset(subject, integer(start, 3, "find", 1))
    if not (plain or native.is_plain(pattern)) then return results(search(subject, pattern, from, 0)) end
    local at = native.find_text(subject, pattern, from)
    if at then return at + 1, at + #pattern end
    return nil
end

function string.match(subject, pattern, start)
    subject, pattern = text(subject, 1, "match"), text(pattern, 2, "match")
    return captures(search(subject, pattern, offset(subject, integer(start, 3, "match", 1)), 1))
end

function string.gmatch(subject, pattern, start)
    subject, pattern = text(subject, 1, "gmatch"), text(pattern, 2, "gmatch")
    local from, last_end = offset(subject, integer(start, 3, "gmatch", 1)), nil
    -- Here a `^` is no anchor.
    if byte(pattern) == byte("^") then pattern = "%" .. pattern end
    local function advance(first, last, ...)
        if first == false then error(last, 2) end
        if not first then return end
        from, last_end = last, last
        return ...
    end
    return function() return advance(search(subject, pattern, from, 1, last_end)) end
end

local function replacement_for(replacement, first, last, ...)
    if first == false then error(last, 3) end
    if not first then return end
    if type(replacement) == "table" then return first, last, replacement[(...)] end
    return first, last, (replacement(...))
end

function string.gsub(subject, pattern, replacement, most)
    subject, pattern = text(subject, 1, "gsub"), text(pattern, 2, "gsub")
    most = integer(most, 4, "gsub", #subject + 1)
    local kind = type(replacement)
    if kind == "string" or kind == "number" then return results(native.replace(subject, pattern, replacement, most)) end
    if kind ~= "function" and kind ~= "table" then
        error(format(BAD_ARGUMENT, 3, "gsub", "string/function/table expected, got " .. kind), 2)
    end
    if most > 1 and byte(pattern) == byte("^") then most = 1 end
    local most_captures = kind == "table" and 1 or nil
    local joined, pieces, count, last_end = {}, {}, 0, nil
    while count < most do
        local first, last, value =
            replacement_for(replacement, search(subject, pattern, last_end or 0, 1, last_end, most_captures))
        if not first then break end
        if value and type(value) ~= "string" and type(value) ~= "number" then
            error(format("invalid replacement value (a %s)", type(value)), 2)
        end
        pieces[#pieces + 1] = sub(subject, (last_end or 0) + 1, first - 1)
        pieces[#pieces + 1] = value or sub(subject, first, last)
        count, last_end = count + 1, last
        -- A short piece takes many times its length in a table.
        if #pieces == 1024 then joined[#joined + 1], pieces = concat(pieces), {} end
    end
    joined[#joined + 1] = concat(pieces) .. sub(subject, (last_end or 0) + 1)
    return concat(joined), count
end

function string.rep(piece, count, separator)
    piece, count = text(piece, 1, "rep"), integer(count, 2, "rep")
    separator = separator == nil and "" or text(separator, 3, "rep")
    if count < 1 then return "" end
    return results(native.rep(piece, count, separator))
end

-- Tables

local MANY = 1 << 20

-- A view of `list` whose every use runs Lua, and so the hook.
local function watched(list)
    if type(list) ~= "table" then return list end
    return setmetatable({}, {
        __index = function(_, key) return list[key] end,
        __newindex = function(_, key, value) list[key] = value end,
        __len = function() return #list end,
    })
end

local function watched_if_long(list)
    return type(list) == "table" and (getmetatable(list) or #list > MANY) and watched(list) or list
end

-- Takes the results of `pcall`, and moves an error that names a line of this file to the script's line.
local function relayed(succeeded, ...)
    if succeeded then return ... end
    check()
    local own = type((...)) == "string" and match(..., "^gx:%d+: (.*)")
    if own then error(own, 2) end
    error(..., 0)
end

local function try_concat(...) return concat(...) end
local function try_insert(...) return insert(...) end
local function try_remove(...) return remove(...) end
local function try_sort(...) return sort(...) end
local function ascending(a, b) return a < b end

function table.concat(list, ...)
    return relayed(pcall(try_concat, watched_if_long(list), ...))
end

function table.insert(list, ...)
    if select("#", ...) ~= 1 or type(list) ~= "table" then
        return relayed(pcall(try_insert, watched_if_long(list), ...))
    end
    list[#list + 1] = ...
end

function table.remove(list, ...)
    return relayed(pcall(try_remove, watched_if_long(list), ...))
end

function table.move(source, first, last, to, target)
    return relayed(pcall(function()
        local from = watched(source)
        move(from, first, last, to, rawequal(source, target) and from or target)
        return target or source
    end))
end

function table.sort(list, less)
    local compare = less
    if less == nil then compare = ascending end
    -- `less` may be written in C.
    if type(less) == "function" then compare = function(a, b) return less(a, b) end end
    return relayed(pcall(try_sort, list, compare))
end
