-- Collects the problems of a request, in the words of the grammar's table, and suggests spellings.

local MOST_EDITS = 2

local Reporter = {}
Reporter.__index = Reporter

function Reporter.new(causes)
    return setmetatable({causes = causes, problems = {}}, Reporter)
end

-- The same reporter, with a word added to the subject that its problems start with.
function Reporter:about(word)
    local subject = self.subject and self.subject .. " " .. word or word
    return setmetatable({causes = self.causes, problems = self.problems, subject = subject}, Reporter)
end

-- Returns nothing, so that "return reporter:add(...)" gives up on a value.
function Reporter:add(cause, ...)
    local text = self.causes[cause]:format(...)
    table.insert(self.problems, self.subject and self.subject .. ": " .. text or text)
end

function Reporter:is_ascii(word)
    return not word:find("[\128-\255]") or self:add("NOT_ASCII", word)
end

local function edits(a, b)
    local row = {}
    for j = 0, #b do
        row[j] = j
    end
    for i = 1, #a do
        local diagonal, letter = row[0], a:byte(i)
        row[0] = i
        for j = 1, #b do
            local replaced = diagonal + (letter == b:byte(j) and 0 or 1)
            diagonal = row[j]
            row[j] = math.min(replaced, row[j] + 1, row[j - 1] + 1)
        end
    end
    return row[#b]
end

-- The first of the known words that are fewest edits away, if it is close enough to be a slip.
function Reporter.nearest(word, known)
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
        local near = Reporter.nearest(word, known)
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
