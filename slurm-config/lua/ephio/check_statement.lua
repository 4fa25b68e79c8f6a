-- Reads one statement: a verb, then key=value pairs.

local quantity = require "ephio.check_quantity"

local statement = {}

-- The value, or nil once a problem has been reported.
local function value_of(key, text, grammar, reporter)
    local form, about = grammar.forms[key], reporter:about(key)
    if form.location then
        return text
    elseif form.choices then
        return reporter:find(key, text, form.choices)
    elseif not about:is_ascii(text) then
        return nil
    elseif form.measure then
        return quantity.parse(text, form.measure, grammar, about)
    elseif not text:find("^" .. form.pattern .. "$") then
        return about:add("BAD_NAME", text, form.rule)
    elseif #text > grammar.most_name_length then
        return about:add("LONG_NAME", text, grammar.most_name_length)
    end
    return text
end

local function take_pairs(words, verb, values, grammar, reporter)
    local keys_known, at = true, 2
    while words[at] do
        local word = words[at]
        local written, text = word:match("^([^=]+)=(.+)")
        if not written then
            return reporter:is_ascii(word)
                and reporter:add(grammar.verbs[word:lower()] and "SECOND_VERB" or "NOT_A_PAIR", word)
        end
        at = at + 1
        local key = reporter:find("key", written, verb.keys)
        local takes_unit = not key or grammar.forms[key].measure
        if takes_unit and text:find("^[%d.,-]+$") and (words[at] or ""):find("^[A-Za-z/]+$") then
            text = text .. " " .. words[at]
            at = at + 1
        end
        if not key then
            keys_known = false
        elseif values[key] ~= nil then
            reporter:add("REPEATED_KEY", key)
        else
            values[key] = value_of(key, text, grammar, reporter) or false
        end
    end
    for _, key in ipairs(verb.required) do
        if keys_known and values[key] == nil then
            reporter:add("MISSING_KEY", key)
        end
    end
end

-- {verb, values, reporter}, or nil for an unknown verb. A value that was given but refused is false.
function statement.read(words, grammar, reporter)
    local verb = grammar.verbs[reporter:find("verb", words[1], grammar.verb_words) or ""]
    if not verb then
        return nil
    end
    local read = {verb = verb, values = {}, reporter = reporter:about(verb.word)}
    take_pairs(words, verb, read.values, grammar, read.reporter)
    return read
end

return statement
