-- Calls the server through curl. The token and the job's text reach curl on its standard input, percent-encoded, so
-- they pass through no shell and show in no process list.

local file = require "ephio.file"
local settings = require "ephio.settings"

local server = {}

local FIELDS = {
    "job_id", "array_job_id", "array_task_id", "name", "user_id", "group_id", "account", "partition",
    "priority", "num_nodes", "max_nodes", "num_cpus", "num_tasks", "ntasks_per_node", "time_limit", "burst_buffer",
    "nodes", "shared", "work_dir", "start_time", "sched_nodes", "eligible_time",
}

local function encode(value)
    if type(value) == "number" then
        return ("%.0f"):format(value)
    end
    return (value:gsub("[^A-Za-z0-9]", function(byte) return ("%%%02X"):format(byte:byte()) end))
end

local function form(fields)
    local parts = {}
    for name, value in pairs(fields) do
        table.insert(parts, name .. "=" .. encode(value))
    end
    return table.concat(parts, "&")
end

-- All that the server needs to know of a job.
function server.job(attempt, job_info)
    local fields = {attempt = attempt}
    for _, name in ipairs(FIELDS) do
        fields[name] = job_info[name]
    end
    return fields
end

local function options(call, fields, output)
    local url = settings.get("EPHIO_SERVER"):gsub("/$", "") .. "/v1/controller/" .. call
    local token = (file.read(settings.folder .. "/controller.token") or ""):match("%w*")
    return table.concat({
        'url = "' .. url .. '"',
        'header = "Authorization: Bearer ' .. token .. '"',
        'data = "' .. form(fields) .. '"',
        'output = "' .. output .. '"',
        url:find("^https:") and 'cacert = "' .. settings.folder .. '/server.pem"' or "",
        "silent", "globoff", 'noproxy = "*"', "connect-timeout = 3", "max-time = 20", "",
    }, "\n")
end

-- Returns ready, busy, failed or gone, and the text after it; or nil and why there is no answer.
function server.ask(call, fields)
    local made, output = pcall(os.tmpname)
    local curl = made and io.popen("PATH=$PATH:/usr/bin:/bin exec curl --disable --config -", "w")
    if not curl then
        return nil, "cannot run curl"
    end
    curl:write(options(call, fields, output))
    curl:close()
    local answer = file.read(output) or ""
    os.remove(output)
    local verdict, text = answer:match("^(%l+)\n(.*)$")
    if verdict then
        return verdict, text
    elseif answer ~= "" then
        slurm.log_error("%s", "ephio: the server says: " .. answer:sub(1, 300))
    end
    return nil, "the server cannot be reached"
end

return server
