-- Cuts a request into lines, lines into statements, and statements into words without their quotes.

local words = {}

local function stands_at(text, at, part)
    return text:sub(at, at + #part - 1) == part
end

-- Slurm has joined the continued lines of a script already, but not those of srun's or salloc's --bb.
function words.lines(text, grammar)
    local lines, parts, spaced = {}, {}, false
    for line in text:gsub("\r\n", "\n"):gmatch("[^\n]+") do
        if #parts > 0 then
            line = stands_at(line, 1, grammar.prefix) and line:sub(#grammar.prefix + 1) or line
            line = spaced and line:match("^[ \t]*(.*)") or line
        end
        if line:sub(-1) == "\\" then
            spaced = line:sub(-2):find("^[ \t]")
            table.insert(parts, line:sub(1, -2))
        else
            table.insert(lines, table.concat(parts) .. line)
            parts = {}
        end
    end
    table.insert(lines, table.concat(parts))
    return lines
end

-- The word that starts here and the position after it, or nil once a problem has been reported.
local function word_at(line, at, reporter)
    local parts = {}
    while line:find("^[^ \t;]", at) do
        local first = line:sub(at, at)
        local part, after
        if first == '"' or first == "'" then
            part, after = line:match("^([^" .. first .. "]*)" .. first .. "()", at + 1)
            if not part then
                return reporter:add("OPEN_QUOTE", first)
            end
        else
            part, after = line:match("^([^ \t;\"']+)()", at)
        end
        table.insert(parts, part)
        at = after
    end
    if stands_at(line, at - 1, "\\") then
        return reporter:add("STRAY_BACKSLASH")
    end
    return table.concat(parts), at
end

-- A list of lists of words, none of them empty, or nil once a problem has been reported.
function words.statements(line, grammar, reporter)
    if line:find("[%z\1-\8\10-\31\127]") then
        return reporter:add("CONTROL_CHARACTER")
    elseif stands_at(line, 1, grammar.prefix) and line:find(grammar.slurm_key, 1, true) then
        return reporter:add("SLURM_KEY")
    end
    local statements, current, at = {}, {}, 1
    while at <= #line do
        local first = line:sub(at, at)
        if first:find("[ \t;]") then
            current = first == ";" and {} or current
            at = at + 1
        elseif #current == 0 and stands_at(line, at, grammar.prefix) then
            at = at + #grammar.prefix
            if line:find("^[^ \t;]", at) then
                return reporter:add("NO_SPACE")
            end
        elseif first == "#" then
            break
        else
            local word
            word, at = word_at(line, at, reporter)
            if not word then
                return nil
            elseif #current == 0 then
                table.insert(statements, current)
            end
            table.insert(current, word)
        end
    end
    return statements
end

return words
