/* Runs the JavaScript on stdin, which has `print` and the language's own library. */
#include "driver.h"
#include "quickjs.h"

static char script[INPUT_ROOM];

static JSValue print(JSContext *context, JSValueConst self, int count, JSValueConst *values) {
    for (int i = 0; i < count; i++) {
        const char *text = JS_ToCString(context, values[i]);
        if (!text) return JS_EXCEPTION;
        printf("%s%c", text, i + 1 < count ? ' ' : '\n');
        JS_FreeCString(context, text);
    }
    return JS_UNDEFINED;
}

static void stop_at_exception(JSContext *context) {
    fprintf(stderr, "%s\n", JS_ToCString(context, JS_GetException(context)));
    exit(1);
}

int main(int argc, char **argv) {
    int repeats = repeat_count(argc, argv);
    size_t length = read_input(script);
    while (repeats--) {
        JSRuntime *runtime = JS_NewRuntime();
        JSContext *context = JS_NewContext(runtime), *of_job;
        JSValue global = JS_GetGlobalObject(context);
        JS_SetPropertyStr(context, global, "print", JS_NewCFunction(context, print, "print", 1));
        JSValue result = JS_Eval(context, script, length, "stdin", JS_EVAL_TYPE_GLOBAL);
        if (JS_IsException(result)) stop_at_exception(context);
        while (JS_IsJobPending(runtime))
            if (JS_ExecutePendingJob(runtime, &of_job) < 0) stop_at_exception(of_job);
        JS_FreeValue(context, result);
        JS_FreeValue(context, global);
        JS_FreeContext(context);
        JS_FreeRuntime(runtime);
    }
    return 0;
}
