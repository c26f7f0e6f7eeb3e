#!/usr/bin/env lua
local name = os.tmpname()
local file = assert(io.open(name, "w"))
file:write(io.open("data.txt"):read())
file:close()
print(io.popen("cat " .. name):read() .. " " .. tostring(os.remove(name)))
