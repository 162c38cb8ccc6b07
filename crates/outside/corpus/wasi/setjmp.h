/* For Lua. WASI has no setjmp, so an error in a script is fatal. */
#define LUAI_THROW(L, c) abort()
#define LUAI_TRY(L, c, a) a
#define luai_jmpbuf int
