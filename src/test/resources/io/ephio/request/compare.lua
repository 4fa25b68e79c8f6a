-- The start of LuaCheckIT's program, which goes on to set the grammar and to call compare for each case.
-- luacheck: globals grammar agreed compare

local check = require "ephio.check"

local function canonical(value)
    if type(value) == "number" then
        return ("%.0f"):format(value)
    elseif type(value) == "string" then
        return ("%q"):format(value)
    elseif type(value) ~= "table" then
        return tostring(value)
    end
    local fields = {}
    for key, field in pairs(value) do
        table.insert(fields, key .. "=" .. canonical(field))
    end
    table.sort(fields)
    return "{" .. table.concat(fields, ", ") .. "}"
end

agreed = 0

function compare(text, java)
    local request, message = check.parse(text, grammar)
    local lua = canonical({request = request, message = message})
    if lua ~= canonical(java) then
        error(("on %q\nJava: %s\nLua:  %s"):format(text, canonical(java), lua))
    end
    agreed = agreed + 1
end
