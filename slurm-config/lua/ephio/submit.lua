-- ephio's part of job_submit.lua. Each function returns nil, or the status with which to refuse.
--
-- It runs for every job, under slurmctld's locks, so it does no I/O. burst_buffer.lua checks the request afterwards.

package.path = "/usr/share/ephio/slurm-config/lua/?.lua;" .. package.path

local heterogeneous = require "ephio.heterogeneous"
local ignored = require "ephio.ignored"

-- Agreed with spank/ephio.c.
local FLAG, PROBE, PROBE_ANSWER = "EPHIO_FLAG", "EPHIO_PROBE", 17744
local MARK = "ephio=1"
local NO_VAL = 4294967294

local ephio = {}

local function refuse(reason)
    slurm.log_user("%s", "ephio: " .. reason)
    return slurm.ESLURM_INVALID_BURST_BUFFER_REQUEST
end

local function from_plugin(job_desc, name)
    for _, entry in pairs(job_desc.spank_job_env or {}) do
        if entry:sub(1, #name + 1) == name .. "=" then
            return entry:sub(#name + 2)
        end
    end
end

local function as_directives(flag)
    return (flag:gsub("([^\n]*)\n", function(line) return "#EPHIO " .. line:gsub("^#EPHIO", "") .. "\n" end))
end

local function has_directive(text)
    return ("\n" .. text):find("\n#EPHIO", 1, true)
end

-- Slurm later puts burst_buffer after the first line of the script, and then collects the directives of both.
function ephio.submit(job_desc)
    if from_plugin(job_desc, PROBE) then
        return PROBE_ANSWER
    end
    local flag, bb, script = from_plugin(job_desc, FLAG), job_desc.burst_buffer or "", job_desc.script
    local problem = ignored.in_bb(bb, script) or script and ignored.in_script(script)
    if problem then
        return refuse(problem)
    elseif job_desc.het_job_offset ~= NO_VAL and (flag or has_directive(bb) or ignored.sees(script or "")) then
        return refuse(heterogeneous.REASON)
    elseif flag then
        job_desc.burst_buffer = as_directives(flag) .. bb
    end
end

-- As the server marks a job, so that it can take the mark off again.
local function marked(extra)
    if extra == MARK or extra:sub(-#MARK - 1) == "&" .. MARK then
        return extra
    end
    return extra == "" and MARK or (extra:find("|") and "(" .. extra .. ")" or extra) .. "&" .. MARK
end

-- The server sets admin_comment along with the mark, and Slurm has refused that from anyone but an administrator.
function ephio.modify(job_desc, job_rec, modify_uid)
    local extra = job_desc.extra
    if not extra or modify_uid == 0 or job_desc.admin_comment then
        return nil
    elseif has_directive(job_rec.burst_buffer or "") and (job_rec.extra or ""):find(MARK, 1, true) then
        job_desc.extra = marked(extra)
    elseif extra:find(MARK, 1, true) then
        return refuse("'" .. MARK .. "' marks a job whose storage is ready; leave it out of Extra")
    end
end

return ephio
