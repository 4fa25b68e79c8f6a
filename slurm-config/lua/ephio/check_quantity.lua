-- Reads a size, a rate or a duration. Lua's numbers round, so the arithmetic is done on decimal digits.

local quantity = {}

local function digits_and_decimals(number)
    local whole, fraction = number:match("^(%d*)%.?(%d*)$")
    return (whole .. fraction):reverse(), #fraction
end

-- The product of two decimal numbers, rounded up, as digits with no leading zero.
local function product(first, second)
    local a, a_decimals = digits_and_decimals(first)
    local b, b_decimals = digits_and_decimals(second)
    local decimals, digits, carry, round_up = a_decimals + b_decimals, {}, 0, 0
    for place = 1, #a + #b + 1 do
        local sum = carry + (place == decimals + 1 and round_up or 0)
        for i = math.max(1, place + 1 - #b), math.min(place, #a) do
            sum = sum + (a:byte(i) - 48) * (b:byte(place + 1 - i) - 48)
        end
        carry = math.floor(sum / 10)
        if place > decimals then
            table.insert(digits, sum % 10)
        elseif sum % 10 > 0 then
            round_up = 1
        end
    end
    return table.concat(digits):reverse():match("^0*(.*)")
end

-- A sum that is too large to be exact is far over the limit.
local function on_clock(text, worths)
    local sum, field = 0, 0
    for number in text:gmatch("%d+") do
        field = field + 1
        sum = sum + tonumber(number) * worths[field]
    end
    return ("%.0f"):format(sum):match("^0*(.*)")
end

local function bad_unit(text, number, unit, measure, reporter)
    local meanings = measure.unclear[unit] or measure.unclear[unit:lower()]
    local near = reporter:nearest(unit, measure.spellings)
    if not number:find("[1-9]") then
        reporter:add("ZERO", text)
    elseif unit == "" then
        reporter:add("NO_UNIT", text, number .. measure.spellings[1])
    elseif meanings then
        reporter:add("BITS_OR_BYTES", text, number .. meanings[1], number .. meanings[2])
    elseif near then
        reporter:add("MISSPELT_UNIT", text, number .. near)
    else
        reporter:add("UNKNOWN_UNIT", text, measure.example)
    end
end

local function amount(text, measure, grammar, reporter)
    local sign, number, unit = text:match("^(%-?)([%d.,]*) *(.*)")
    local plain = number:gsub(",", "")
    if #text > grammar.most_quantity_length or not (plain:find("%d") and plain:find("^%d*%.?%d*$")) then
        return reporter:add("MALFORMED", text, measure.example)
    end
    local clock = measure.clocks[(text:gsub("%d+", "0"))]
    local worth = measure.units[unit] or measure.units[unit:lower()]
    if clock then
        return on_clock(text, clock)
    elseif sign ~= "" then
        return reporter:add("NEGATIVE", text)
    elseif plain ~= number then
        return reporter:add("COMMA", text, number:gsub(",", ".") .. unit, plain .. unit)
    elseif not worth then
        return bad_unit(text, number, unit, measure, reporter)
    end
    return product(number, worth)
end

-- The whole number (the nearest that Lua has, above 2^53), or nil once a problem has been reported.
function quantity.parse(text, measure, grammar, reporter)
    local first = text:find("%S")
    local digits = amount(first and text:match(".*%S", first) or "", measure, grammar, reporter)
    if not digits then
        return nil
    elseif digits == "" then
        return reporter:add("ZERO", text)
    elseif #digits > #measure.limit or (#digits == #measure.limit and digits > measure.limit) then
        return reporter:add("TOO_LARGE", text, measure.most)
    end
    return tonumber(digits)
end

return quantity
