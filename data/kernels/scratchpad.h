/* Declares a program's arrays and decision points to `spillway scratchpad`.
 *
 * The calls do nothing under Spillway's other commands, and vanish when compiled for another target.
 */
#ifndef SCRATCHPAD_H
#define SCRATCHPAD_H

/* Cuts an array into blocks of `block` bytes. A block is copied whole. */
#define SCRATCHPAD_ARRAY(array, block) SCRATCHPAD_BYTES(#array, array, sizeof(array), block)

#ifdef __wasm__

#ifdef __cplusplus
extern "C" {
#endif
#define SCRATCHPAD_IMPORT(name) \
    __attribute__((import_module("scratchpad"), import_name(#name))) void scratchpad_##name
SCRATCHPAD_IMPORT(array)(const char *name, const void *start, unsigned bytes, unsigned block);
SCRATCHPAD_IMPORT(point)(unsigned line, unsigned instance);
SCRATCHPAD_IMPORT(leave)(unsigned line);
#ifdef __cplusplus
}
#endif

/* The same as SCRATCHPAD_ARRAY, for memory behind a pointer. */
#define SCRATCHPAD_BYTES(name, start, bytes, block) scratchpad_array(name, start, bytes, block)

/* A decision point: blocks may be copied here, for the operation that runs up to the next one.
 * Visits with the same `instance` share one decision, so give each tile its own. */
#define SCRATCHPAD_POINT(instance) scratchpad_point(__LINE__, instance)

/* Ends the kernel. Up to the next point, as before the first, accesses go to main memory and are not counted. */
#define SCRATCHPAD_LEAVE() scratchpad_leave(__LINE__)

#else

#define SCRATCHPAD_BYTES(name, start, bytes, block) ((void)0)
#define SCRATCHPAD_POINT(instance) ((void)(instance))
#define SCRATCHPAD_LEAVE() ((void)0)

#endif
#endif
