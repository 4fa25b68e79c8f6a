-- Finds a request that Slurm would pass over in silence, so that the job would run with no storage. It must never
-- refuse a job that does not mean to ask, so it finds less than `ephio check` warns of.

local ignored = {}

local STATEMENT = "[%a-]+%s+%a+="

-- Whether Slurm finds a directive in the text. It stops at the first line that is neither empty nor starts with "#".
function ignored.sees(text)
    text = "\n" .. text
    local directive = text:find("\n#EPHIO", 1, true)
    return directive and directive < (text:find("\n[^#\n]") or math.huge)
end

local function meant_for_us(line)
    local lower = line:lower()
    return lower:find("^%s*" .. STATEMENT) or lower:find("^%s*size=") or lower:find("^[%s#]*ephio:?%s+" .. STATEMENT)
end

-- srun and salloc pass on all of a --bb in which Slurm sees a directive; sbatch picks the directives out of it.
function ignored.in_bb(bb, script)
    if not script and ignored.sees(bb) then
        return nil
    end
    for line in bb:gmatch("[^\n]+") do
        if not line:find("^#EPHIO") and meant_for_us(line) then
            local request = line:gsub("^[%s#]*", ""):gsub("^[Ee][Pp][Hh][Ii][Oo]:?%s+", "")
            return "Slurm ignores a --bb that does not start with #EPHIO; write --bb='#EPHIO " .. request .. "'"
        end
    end
    if script and ("\n" .. bb):find("\n[^#\n]") and (ignored.sees(script) or bb:find("#EPHIO", 1, true)) then
        return "a line of --bb that does not start with '#' makes Slurm ignore every #EPHIO after it; remove that line"
    end
end

local function at_line(number, why)
    return ("Slurm ignores the directive on line %d of the script: %s"):format(number, why)
end

function ignored.in_script(script)
    if not (script:find("#EPHIO", 1, true) or script:find("#ephio", 1, true)) then
        return nil
    end
    local number, last_read = 0, nil
    for line in script:gmatch("([^\n]*)\n?") do
        number = number + 1
        if line:find("^#EPHIO") then
            if last_read then
                return at_line(number, ("move it above line %d, the first that does not start with '#',"
                    .. " or switch it off as ##EPHIO"):format(last_read + 1))
            end
        elseif line:lower():find("^%s*#ephio%s+" .. STATEMENT) then
            return at_line(number, "it must start with #EPHIO, in capitals and in the first column")
        elseif not last_read and line:find("^[^#]") then
            last_read = number - 1
        end
        -- What follows may be the text of another job's script.
        if last_read and (line:find("<<", 1, true) or line:find("#!", 1, true)) then
            return nil
        end
    end
end

return ignored
