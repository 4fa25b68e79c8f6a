-- Finds a job's folder under StateSaveLocation. The path of its script usually tells, but where a request holds a "%",
-- the stage hooks get a copy of the script in /proc instead.

local file = require "ephio.file"
local settings = require "ephio.settings"

local job_folder = {}

-- slurmctld's PATH need not hold Slurm's commands.
local SHOW_CONFIG = 'ctld=$(readlink /proc/$PPID/exe); PATH=${ctld%/*/*}/bin:$PATH:/usr/bin exec scontrol show config'

local function ask_slurm()
    local scontrol = io.popen(SHOW_CONFIG)
    if not scontrol then
        return nil
    end
    local config = scontrol:read("*a")
    scontrol:close()
    return config:match("\nStateSaveLocation *= ([^\n]+)")
end

-- Returns the folder with a final slash, or nil. Slurm is asked only until the folder has the file `proof`, and never
-- by a hook that runs under its locks, since those get the real script.
function job_folder.find(id, script, proof)
    if not script:find("^/proc/") then
        return script:match("^(.*/)")
    end
    local below = ("/hash.%d/job.%s/"):format(id % 10, id)
    local note = settings.get("EPHIO_STATE") .. "/state-save-location"
    local noted = file.read(note)
    if noted and file.read(noted .. below .. proof) then
        return noted .. below
    end
    local location = ask_slurm() or noted
    if location ~= noted then
        file.replace(note, location)
    end
    return location and location .. below
end

return job_folder
