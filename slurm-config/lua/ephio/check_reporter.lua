-- Collects the problems of a request, in the words of the grammar's table, and suggests spellings.

local MOST_EDITS = 2

local Reporter = {}
Reporter.__index = Reporter

function Reporter.new(grammar)
    return setmetatable({grammar = grammar, problems = {}}, Reporter)
end

-- The same reporter, with a word added to the subject that its problems start with.
function Reporter:about(word)
    local subject = self.subject and self.subject .. " " .. word or word
    return setmetatable({grammar = self.grammar, problems = self.problems, subject = subject}, Reporter)
end

function Reporter:is_full()
    return #self.problems > self.grammar.most_problems
end

-- Returns nothing, so that "return reporter:add(...)" gives up on a value.
function Reporter:add(cause, ...)
    if #self.problems == self.grammar.most_problems then
        table.insert(self.problems, self.grammar.causes.MORE_PROBLEMS)
    elseif not self:is_full() then
        local text = self.grammar.causes[cause]:format(...)
        table.insert(self.problems, self.subject and self.subject .. ": " .. text or text)
    end
end

function Reporter:is_ascii(word)
    return not word:find("[\128-\255]") or self:add("NOT_ASCII", word)
end

-- Exact up to MOST_EDITS. Only the cells near the diagonal are filled, so that the time is linear.
local function edits(a, b)
    local row = {}
    for j = 0, #b do
        row[j] = j
    end
    for i = 1, #a do
        local first = math.max(1, i - MOST_EDITS)
        local diagonal, left, letter = row[first - 1], i, a:byte(i)
        row[0] = i
        for j = first, math.min(#b, i + MOST_EDITS) do
            left = math.min(diagonal + (letter == b:byte(j) and 0 or 1), row[j] + 1, left + 1)
            diagonal, row[j] = row[j], left
        end
    end
    return row[#b]
end

-- The first of the known words that are fewest edits away, if it is close enough to be a slip.
function Reporter:nearest(word, known)
    if self:is_full() then
        return nil
    end
    local best, fewest = nil, MOST_EDITS + 1
    for _, other in ipairs(known) do
        if math.abs(#other - #word) <= MOST_EDITS then
            local count = edits(word:lower(), other:lower())
            if count < fewest and count <= #other / 2 then
                best, fewest = other, count
            end
        end
    end
    return best
end

function Reporter:unknown(what, word, known)
    if self:is_ascii(word) then
        local near = self:nearest(word, known)
        self:add(near and "MISSPELT" or "UNKNOWN", what, word, near or table.concat(known, ", "))
    end
end

-- The known word that this is, ignoring case; nil once it has been reported as unknown.
function Reporter:find(what, word, known)
    local lower = word:lower()
    for _, other in ipairs(known) do
        if other == lower then
            return other
        end
    end
    return self:unknown(what, word, known)
end

return Reporter
