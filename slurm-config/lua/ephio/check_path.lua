-- Checks the paths of datasets and transfers. They are expanded later, and not here.

local path = {}

local function tokens(text)
    local found, at = {text:match("^~")}, text:find("[%%$]")
    while at do
        local token = text:match("^%%[A-Za-z0-9%%]?", at)
            or text:match("^%${[A-Za-z0-9_]*}?", at)
            or text:match("^%$[A-Za-z0-9_]*", at)
        table.insert(found, token)
        at = text:find("[%%$]", at + #token)
    end
    return found
end

local function check_tokens(text, no_node, outside, grammar, reporter)
    local seen = {}
    for _, token in ipairs(tokens(text)) do
        if not seen[token] then
            seen[token] = true
            local placeholder = grammar.placeholders[token]
            if not placeholder then
                reporter:add(token:find("^%%") and "UNKNOWN_PLACEHOLDER" or "UNKNOWN_VARIABLE", token)
            elseif placeholder == "NODE" and no_node then
                reporter:add(no_node)
            elseif placeholder == "HOME" and not outside then
                reporter:add("HOME_IN_SERVICE", token)
            end
        end
    end
end

-- no_node is the cause with which to refuse %N, if it is not allowed here.
function path.check_outside(text, no_node, grammar, reporter)
    if text:find("^~[^/]") then
        reporter:add("OTHER_HOME", text)
    end
    check_tokens(text, no_node, true, grammar, reporter)
end

function path.check_inside(text, no_node, grammar, reporter)
    if ("/" .. text .. "/"):find("/../", 1, true) then
        reporter:add("LEAVES_SERVICE", text)
    end
    check_tokens(text, no_node, false, grammar, reporter)
end

return path
