// Lua's counterpart of this product.
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>

static int add(lua_State *lua) {
    lua_pushinteger(lua, luaL_checkinteger(lua, 1) + luaL_checkinteger(lua, 2));
    return 1;
}

static int drive(lua_State *lua) {
    lua_Integer total = 0, count = luaL_checkinteger(lua, 2);
    for (lua_Integer i = 0; i < count; i++) {
        lua_pushvalue(lua, 1);
        lua_pushinteger(lua, total);
        lua_pushinteger(lua, i);
        lua_call(lua, 2, 1);
        total = lua_tointeger(lua, -1);
        lua_pop(lua, 1);
    }
    lua_pushinteger(lua, total);
    return 1;
}

static const char program[] =
    "local add, total, count = add, 0, 10000000\n"
    "if direction == 'into' then for i = 0, count - 1 do total = add(total, i) end\n"
    "else total = drive(function(a, b) return a + b end, count) end\n"
    "print(total)";

int main(int argc, char **argv) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    lua_register(lua, "add", add);
    lua_register(lua, "drive", drive);
    lua_pushstring(lua, argv[1]);
    lua_setglobal(lua, "direction");
    int failed = luaL_dostring(lua, program);
    lua_close(lua);
    return failed;
}
