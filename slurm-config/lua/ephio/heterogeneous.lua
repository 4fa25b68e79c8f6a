-- Tells a heterogeneous job by its script, for a site without job_submit.lua: Slurm sets het_job_id only after
-- slurm_bb_job_process. One that was joined with ":" on a command line cannot be told here; the server cancels it.

local file = require "ephio.file"

local heterogeneous = {
    REASON = "a heterogeneous job cannot have storage, since Slurm stages each component alone and gives the script"
        .. " only the first one's variables; submit the components as separate jobs",
}

-- Returns the number of separators before the first command, and whether this is what Slurm writes for a later
-- component: its comments, and "exit 0".
local function read(path)
    local script = "\n" .. (file.read(path) or "")
    local command = script:find("\n[^#\n]") or #script
    local separators = 0
    for word in script:sub(1, command):gmatch("\n#SBATCH[ \t]+(%a+)") do
        separators = separators + ((word:lower() == "hetjob" or word:lower() == "packjob") and 1 or 0)
    end
    return separators, script:find("^\nexit 0\n%z?$", command)
end

-- Components have consecutive ids, and the first one's script, which has the separators, is saved already.
function heterogeneous.is_component(script)
    local folder, id = script:match("^(.*)/hash%.%d/job%.(%d+)/script$")
    for offset = 0, id and 127 or -1 do
        local separators, later = read(("%s/hash.%d/job.%.0f/script"):format(folder, (id - offset) % 10, id - offset))
        if not later then
            return separators >= math.max(offset, 1)
        end
    end
    return false
end

return heterogeneous
