-- Whole files.

local file = {}

-- Returns nil if there is none.
function file.read(path)
    local handle = io.open(path, "rb")
    if not handle then
        return nil
    end
    local text = handle:read("*a")
    handle:close()
    return text
end

-- A reader sees the old text or the new. Returns true, or nil and why not.
function file.replace(path, text)
    local handle, problem = io.open(path .. ".new", "wb")
    if not handle then
        return nil, problem
    end
    local written = handle:write(text)
    if not (handle:close() and written) then
        return nil, "cannot write " .. path
    end
    return os.rename(path .. ".new", path)
end

return file
