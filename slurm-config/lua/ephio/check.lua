-- Checks a request at submission, against the grammar that the server wrote as a table.
--
-- This runs under slurmctld's locks, so it does no I/O, its time is linear in the text, and longer text than the
-- grammar's limit is not read. It gives the verdict, values and messages of `ephio check`; LuaCheckIT holds it to that.

local path = require "ephio.check_path"
local Reporter = require "ephio.check_reporter"
local statement = require "ephio.check_statement"
local words = require "ephio.check_words"

local check = {}

local function variable_of(name, grammar)
    return grammar.variable_prefix .. name:upper():gsub("-", "_")
end

local function add_service(read, request, by_variable, grammar)
    local verb, values, reporter = read.verb, read.values, read.reporter
    if values.from then
        path.check_outside(values.from, "NODE_WITHOUT_SCRATCH", grammar, reporter:about("from"))
    end
    if values.name == false then
        return
    end
    local name = values.name or verb.word
    local variable = variable_of(name, grammar)
    if by_variable[variable] then
        return reporter:add("SAME_NAME", by_variable[variable].name, name, variable)
    elseif grammar.reserved_variables[variable] then
        reporter:add("RESERVED_NAME", name, variable)
    end
    by_variable[variable] = {
        kind = verb.word, name = name, variable = variable, per_node = verb.per_node,
        size = values.size, rate = values.bw, qos = values.qos, hint = values.hint,
        from = values.from, keep = values.keep, group = values.group,
    }
    table.insert(request.services, by_variable[variable])
end

local function report_no_service(inside, name, services, reporter)
    if name == "" or name:find("/") or name == inside then
        return reporter:add("NOT_IN_A_SERVICE", inside)
    elseif #services == 0 then
        return reporter:add("NO_SERVICES", inside)
    end
    local names = {}
    for i, service in ipairs(services) do
        names[i] = service.name
    end
    reporter:unknown("service", name, names)
end

local function add_transfer(read, request, by_variable, grammar)
    local direction = read.verb.direction
    local inside_key = direction == "in" and "to" or "from"
    local outside_key = direction == "in" and "from" or "to"
    local inside, outside = read.values[inside_key], read.values[outside_key]
    if not (inside and outside) then
        return
    end
    local about_inside, about_outside = read.reporter:about(inside_key), read.reporter:about(outside_key)

    local name, service_path = inside:match("^([^:]*):?(.*)")
    local service = by_variable[variable_of(name, grammar)]
    if not service then
        report_no_service(inside, name, request.services, about_inside)
    elseif grammar.verbs[service.kind].read_only then
        about_inside:add("DATASET_TRANSFER", service.name)
    else
        table.insert(request.transfers,
            {direction = direction, service = service.name, service_path = service_path, outside_path = outside})
    end
    local no_node = direction == "in" and "NODE_IN_STAGE_IN"
        or service and not service.per_node and "NODE_WITHOUT_SCRATCH"
    path.check_inside(service_path, no_node, grammar, about_inside)
    if by_variable[variable_of(outside:match("^([^:]*):") or "", grammar)] then
        about_outside:add("IN_A_SERVICE", outside)
    end
    path.check_outside(outside, no_node, grammar, about_outside)
end

local function read_statements(text, grammar, reporter)
    local services, transfers = {}, {}
    for _, line in ipairs(words.lines(text, grammar)) do
        for _, its_words in ipairs(words.statements(line, grammar, reporter) or {}) do
            local read = statement.read(its_words, grammar, reporter)
            if read then
                table.insert(read.verb.direction and transfers or services, read)
            end
        end
    end
    return services, transfers
end

local function assemble(text, grammar, reporter)
    if #text > grammar.most_bytes then
        return reporter:add("TOO_LONG", grammar.most_bytes)
    end
    local services, transfers = read_statements(text, grammar, reporter)
    if #services > grammar.most_services then
        return reporter:add("TOO_MANY_SERVICES", grammar.most_services)
    elseif #transfers > grammar.most_transfers then
        return reporter:add("TOO_MANY_TRANSFERS", grammar.most_transfers)
    elseif #services + #transfers + #reporter.problems == 0 and text ~= "" then
        return reporter:add("EMPTY")
    end
    local request, by_variable = {services = {}, transfers = {}}, {}
    for _, read in ipairs(services) do
        add_service(read, request, by_variable, grammar)
    end
    for _, read in ipairs(transfers) do
        add_transfer(read, request, by_variable, grammar)
    end
    return request
end

-- Returns {services, transfers}, or nil and a message with one problem a line. The text is Slurm's burst_buffer field.
-- Sizes are in bytes, rates in bytes a second, and keep in seconds; what was not given is nil.
function check.parse(text, grammar)
    local reporter = Reporter.new(grammar)
    local request = assemble(text, grammar, reporter)
    if #reporter.problems > 0 then
        return nil, table.concat(reporter.problems, "\n")
    end
    return request
end

return check
