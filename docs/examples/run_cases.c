/* Runs shade(), from the GLSL on standard input, for each case of cases.csv, and prints a result a
 * line. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
#include <stdio.h>
#include <stdlib.h>

#include "ltc.h"

enum { COLUMNS = 20, MOST_CASES = 65535 };

static const char *const start = "#version 310 es\nprecision highp float;\n"
                                 "layout(binding = 0) uniform highp sampler2D ltc_1;\n"
                                 "layout(binding = 1) uniform highp sampler2D ltc_2;\n";
static const char *const end =
    "layout(local_size_x = 1) in;\n"
    "layout(std430, binding = 0) buffer Cases { vec4 rows[][5]; };\n"
    "void main() {\n"
    "    vec4 c[5] = rows[gl_GlobalInvocationID.x];\n"
    "    rows[gl_GlobalInvocationID.x][4].w =\n"
    "        shade(vec3(0, 0, 1), c[0].xyz, c[0].w, c[2].w, c[1].xyz, c[2].xyz, c[3].xyz);\n"
    "}\n";

static void upload(GLuint unit, const uint16_t *halves) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, LTC_WIDTH, LTC_HEIGHT, 0, GL_RGBA, GL_HALF_FLOAT,
                 halves);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

/* Returns the number of rows under the titles. */
static GLuint read_cases(float rows[][COLUMNS]) {
    FILE *file = fopen("cases.csv", "r");
    char line[1024];
    GLuint count = 0;
    if (!file || !fgets(line, sizeof line, file)) {
        perror("cases.csv");
        exit(1);
    }
    for (; count < MOST_CASES && fgets(line, sizeof line, file); count++) {
        char *at = line;
        for (int column = 0; column < COLUMNS; column++)
            rows[count][column] = strtof(at + (column > 0), &at);
    }
    fclose(file);
    return count;
}

int main(void) {
    static float cases[MOST_CASES][COLUMNS];
    const GLuint count = read_cases(cases);
    static char source[1 << 18], log[4096] = "EGL gives no OpenGL ES 3.1 context";
    source[fread(source, 1, sizeof source - 1, stdin)] = 0;
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    eglInitialize(display, NULL, NULL);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, version));
    const GLuint program =
        glCreateShaderProgramv(GL_COMPUTE_SHADER, 3, (const char *[]){start, source, end});
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fprintf(stderr, "%s\n", log);
        return 1;
    }
    upload(0, ltc_1_half);
    upload(1, ltc_2_half);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof cases, cases, GL_DYNAMIC_READ);
    glUseProgram(program);
    glDispatchCompute(count, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    const float *rows =
        glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, sizeof cases, GL_MAP_READ_BIT);
    for (size_t i = 0; i < count; i++)
        printf("%.9g\n", rows[COLUMNS * (i + 1) - 1]);
    return 0;
}
