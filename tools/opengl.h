/* Running a user's GLSL on OpenGL, with no window. Every fault ends the command. */
#pragma once

#include "arguments.h"
#include "io/image.h"

/* A user's file, and a float expression that calls it on the row `vec4 ltc_row[vectors]`. */
typedef struct gl_program {
    const char *path, *text, *call;
    int vectors;
    const ltc_image *textures; /* filtered linearly, for the samplers of their names after "ltc" */
    int texture_count;
    const char *advice; /* what to do where there is no OpenGL */
    size_t number;      /* given at the first use, which must be on one thread */
} gl_program;

/* A file's text without its #version, byte order mark and carriage returns. It is never freed. */
const char *read_glsl(const char *path);

/* Whether the call compiles. An error in the text itself is fatal, and shown with its line. */
bool gl_accepts(const gl_program *program);

/* Writes a result for each row. Any thread may call it. */
void gl_run(gl_program *program, const float *rows, size_t count, float *results);
