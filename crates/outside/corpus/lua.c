/* Runs the Lua script on stdin, with the libraries that need no operating system. */
#include "driver.h"
#include "lauxlib.h"
#include "lualib.h"

int main(int argc, char **argv) {
    int repeats = repeat_count(argc, argv);
    lua_State *state = luaL_newstate();
    luaL_requiref(state, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(state, LUA_STRLIBNAME, luaopen_string, 1);
    luaL_requiref(state, LUA_TABLIBNAME, luaopen_table, 1);
    luaL_requiref(state, LUA_MATHLIBNAME, luaopen_math, 1);
    int failed = luaL_loadfile(state, NULL);
    while (!failed && repeats--) {
        lua_pushvalue(state, -1);
        failed = lua_pcall(state, 0, 0, 0);
    }
    lua_close(state);
    return failed;
}
