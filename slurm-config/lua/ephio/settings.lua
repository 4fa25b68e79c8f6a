-- ephio.conf. The server has checked it, so this only picks values out.

local file = require "ephio.file"

local settings = {folder = "/etc/ephio"}

local values = {
    EPHIO_SERVER = "http://127.0.0.1:7411",
    EPHIO_STATE = "/var/lib/ephio/server",
    EPHIO_HOOK_PATIENCE = "120",
}

for line in (file.read(settings.folder .. "/ephio.conf") or ""):gmatch("[^\r\n]+") do
    local key, value = line:match("^[^#%u]*(EPHIO_[%u_]+)%s*=%s*[\"']?([^%s\"']+)")
    if key then
        values[key] = value
    end
end

function settings.get(key)
    return values[key]
end

return settings
