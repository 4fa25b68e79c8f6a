-- Numbers a job's attempts, since Slurm does not count every requeue. The number lives in the job's folder under
-- StateSaveLocation, where a backup controller finds it too, and Slurm deletes it with the job.

local file = require "ephio.file"
local job_folder = require "ephio.job_folder"

local Attempts = {}
Attempts.__index = Attempts

local NUMBER, VARIABLES, EXPORTED = "ephio-attempt", "ephio-variables", "ephio-exported"

-- Returns nil if slurmctld does not say where the job's folder is.
function Attempts.of(id, script)
    local folder = job_folder.find(id, script, NUMBER)
    return folder and setmetatable({folder = folder}, Attempts)
end

local function read(folder)
    local number, state = (file.read(folder .. NUMBER) or ""):match("^(%d+) (%a+)")
    return tonumber(number), state
end

local function write(folder, number, state)
    return file.replace(folder .. NUMBER, ("%.0f %s\n"):format(number, state))
end

-- The clock makes the number rise also when a job id is used again.
function Attempts:begin()
    local number = math.max(os.time(), (read(self.folder) or 0) + 1)
    if write(self.folder, number, "open") then
        return true
    end
    -- Slurm makes no folder for an array task.
    os.execute("exec mkdir -p -m 700 -- '" .. self.folder:gsub("'", "'\\''") .. "'")
    return write(self.folder, number, "open")
end

-- Returns nil between a teardown and the next setup.
function Attempts:current()
    local number, state = read(self.folder)
    return state == "open" and number or nil
end

function Attempts:close()
    write(self.folder, read(self.folder) or 0, "closed")
end

function Attempts:save_variables(variables)
    return file.replace(self.folder .. VARIABLES, variables .. "\n")
end

function Attempts:export_variables(path_file)
    local variables = file.read(self.folder .. VARIABLES)
    os.remove(self.folder .. EXPORTED)
    return variables and file.replace(path_file, variables) and file.replace(self.folder .. EXPORTED, "")
end

function Attempts:has_exported()
    return file.read(self.folder .. EXPORTED) ~= nil
end

return Attempts
