-- Numbers a job's attempts, since Slurm does not count every requeue. The number lives beside the job's script under
-- StateSaveLocation, where a backup controller finds it too, and Slurm deletes it with the job.

local file = require "ephio.file"

local Attempt = {}

local function beside(script, name)
    return script:match("^(.*/)") .. name
end

local function read(script)
    local number, state = (file.read(beside(script, "ephio-attempt")) or ""):match("^(%d+) (%a+)")
    return tonumber(number), state
end

local function write(script, number, state)
    return file.replace(beside(script, "ephio-attempt"), ("%.0f %s\n"):format(number, state))
end

-- The clock makes the number rise also when a job id is used again.
function Attempt.begin(script)
    local number = math.max(os.time(), (read(script) or 0) + 1)
    if write(script, number, "open") then
        return true
    end
    -- Slurm makes no folder for an array task.
    os.execute("exec mkdir -p -m 700 -- '" .. beside(script, ""):gsub("'", "'\\''") .. "'")
    return write(script, number, "open")
end

-- Returns nil between a teardown and the next setup.
function Attempt.current(script)
    local number, state = read(script)
    return state == "open" and number or nil
end

function Attempt.close(script)
    write(script, read(script) or 0, "closed")
end

function Attempt.save_variables(script, variables)
    return file.replace(beside(script, "ephio-variables"), variables .. "\n")
end

function Attempt.export_variables(script, path_file)
    local variables = file.read(beside(script, "ephio-variables"))
    os.remove(beside(script, "ephio-exported"))
    return variables and file.replace(path_file, variables) and file.replace(beside(script, "ephio-exported"), "")
end

function Attempt.has_exported(script)
    return file.read(beside(script, "ephio-exported")) ~= nil
end

return Attempt
