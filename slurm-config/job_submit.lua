-- For a site that has no job_submit.lua: link this into the folder of slurm.conf, and set JobSubmitPlugins=lua.
-- A site that has one adds to it the three lines that name ephio.

local ephio = dofile("/usr/share/ephio/slurm-config/lua/ephio/submit.lua")

function slurm_job_submit(job_desc, part_list, submit_uid)
    do local refusal = ephio.submit(job_desc) if refusal then return refusal end end
    return slurm.SUCCESS
end

function slurm_job_modify(job_desc, job_rec, part_list, modify_uid)
    do local refusal = ephio.modify(job_desc, job_rec, modify_uid) if refusal then return refusal end end
    return slurm.SUCCESS
end
