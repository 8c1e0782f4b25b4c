/* Each row is a vertex, and transform feedback returns its result. Mesa's software renderer runs
 * that stage on the calling thread, so a call costs a microsecond and threads do not wait for each
 * other. libepoxy is loaded at the first need, since linking it would slow every command's start.
 */
#include "opengl.h"

#include "base/system.h"
#include "io/files.h"

#define PACKAGES "libepoxy0, libegl1, libegl-mesa0, libopengl0 and libgl1-mesa-dri on Debian"

const char *read_glsl(const char *path) {
    ltc_text file = {0}, text = {0};
    must(ltc_file_read(path, 1 << 20, &file, &fault));
    if (file.size == 0 || strlen(file.data) < file.size)
        die(EXIT_BAD_FILE, "%s: it holds no text in UTF-8", path);
    for (const char *at = file.data + (strncmp(file.data, "\xef\xbb\xbf", 3) ? 0 : 3); *at;) {
        const size_t length = strcspn(at, "\r\n");
        const bool version = strncmp(at + strspn(at, " \t"), "#version", 8) == 0;
        ltc_text_printf(&text, "%.*s\n", version ? 0 : (int)length, at);
        at += length + (at[length] != '\0') + (strncmp(at + length, "\r\n", 2) == 0);
    }
    ltc_text_puts(&text, "");
    must(text.failed ? LTC_OUT_OF_MEMORY(&fault) : LTCFIT_OK);
    ltc_text_free(&file);
    return text.data;
}

#ifndef LTC_HAVE_EPOXY

static _Noreturn void refuse(const gl_program *program) {
    die(EXIT_WRONG_CALL,
        "%s: this ltcfit cannot run GLSL. Build it on Linux with libepoxy-dev, and "
        "install " PACKAGES "; or %s",
        program->path, program->advice);
}

bool gl_accepts(const gl_program *program) { refuse(program); }

void gl_run(gl_program *program, const float *rows, size_t count, float *results) {
    (void)rows, (void)count, (void)results;
    refuse(program);
}

#else

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <pthread.h>

enum { MAX_PROGRAMS = 128, MAX_DEVICES = 32 };

/* One thread's at a time. */
typedef struct context {
    EGLContext handle;
    GLuint programs[MAX_PROGRAMS];
    int vectors; /* in a row, as the attributes are laid out */
    struct context *next;
} context;

static struct {
    void *epoxy;
    EGLDisplay display;
    pthread_key_t own; /* a thread's context */
    pthread_mutex_t lock;
    context *idle;
    size_t programs;
} gl = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* libepoxy's header makes each function the name of a pointer. A thread looks it up once. */
#define QUOTED(name) #name
#define GL(name, ...)                                                         \
    (*__extension__({                                                         \
        static _Thread_local __typeof__(name) *found;                         \
        found ? found : (found = ltc_library_symbol(gl.epoxy, QUOTED(name))); \
    }))(__VA_ARGS__)

/* Threads last for one stage of a job, so their contexts are kept for the next. */
static void release(void *own) {
    GL(eglReleaseThread);
    pthread_mutex_lock(&gl.lock);
    ((context *)own)->next = gl.idle;
    gl.idle = own;
    pthread_mutex_unlock(&gl.lock);
}

static EGLContext make_handle(void) {
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                     EGL_NONE};
    GL(eglBindAPI, EGL_OPENGL_API);
    return GL(eglCreateContext, gl.display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
}

/* The last device that works, since Mesa lists its software renderer last. For runs as short as a
 * fit's, that is faster than the way to a GPU and back. */
static void start(const gl_program *program) {
    static const char *const libraries[] = {"libEGL.so.1", "libOpenGL.so.0", "libepoxy.so.0"};
    ltcfit_error cause = {"EGL has no device with OpenGL 3.3"};
    pthread_key_create(&gl.own, release);
    for (size_t i = 0; i < LTC_COUNT(libraries) && (i == 0 || gl.epoxy); i++)
        gl.epoxy = ltc_library_open(libraries[i], &cause);
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    const char *offered = gl.epoxy ? GL(eglQueryString, EGL_NO_DISPLAY, EGL_EXTENSIONS) : NULL;
    if (offered && strstr(offered, "EGL_EXT_platform_device"))
        GL(eglQueryDevicesEXT, MAX_DEVICES, devices, &count);
    while (count-- > 0) {
        gl.display = GL(eglGetPlatformDisplayEXT, EGL_PLATFORM_DEVICE_EXT, devices[count], NULL);
        if (GL(eglInitialize, gl.display, NULL, NULL) &&
            GL(eglDestroyContext, gl.display, make_handle()))
            return;
    }
    die(EXIT_WRONG_CALL, "%s: cannot run GLSL: %s. Install " PACKAGES "; or %s", program->path,
        cause.message, program->advice);
}

/* Nothing is drawn, but a draw needs a framebuffer. */
static void furnish(void) {
    GLuint names[2];
    GL(glGenRenderbuffers, 1, names);
    GL(glBindRenderbuffer, GL_RENDERBUFFER, names[0]);
    GL(glRenderbufferStorage, GL_RENDERBUFFER, GL_R8, 1, 1);
    GL(glGenFramebuffers, 1, names + 1);
    GL(glBindFramebuffer, GL_FRAMEBUFFER, names[1]);
    GL(glFramebufferRenderbuffer, GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, names[0]);
    GL(glEnable, GL_RASTERIZER_DISCARD);
    GL(glGenVertexArrays, 1, names);
    GL(glBindVertexArray, names[0]);
    GL(glGenBuffers, 2, names);
    GL(glBindBuffer, GL_ARRAY_BUFFER, names[0]);
    GL(glBufferData, GL_ARRAY_BUFFER, (GLsizeiptr)sizeof(float) * 64 * LTCFIT_BATCH, NULL,
       GL_STREAM_DRAW);
    GL(glBindBufferBase, GL_TRANSFORM_FEEDBACK_BUFFER, 0, names[1]);
    GL(glBufferData, GL_TRANSFORM_FEEDBACK_BUFFER, sizeof(float) * LTCFIT_BATCH, NULL,
       GL_STREAM_READ);
}

static context *own_context(const gl_program *program) {
    if (!gl.epoxy)
        start(program);
    context *own = pthread_getspecific(gl.own);
    if (own)
        return own;
    pthread_mutex_lock(&gl.lock);
    own = gl.idle;
    gl.idle = own ? own->next : NULL;
    const bool fresh = !own;
    if (fresh && (own = calloc(1, sizeof *own)))
        own->handle = make_handle();
    if (!own || !own->handle || !GL(eglMakeCurrent, gl.display, NULL, NULL, own->handle))
        die(EXIT_WRONG_CALL, "%s: EGL gives no more contexts; try fewer --threads", program->path);
    if (fresh)
        furnish();
    pthread_mutex_unlock(&gl.lock);
    pthread_setspecific(gl.own, own);
    return own;
}

/* Compiles as the newest GLSL that the driver has. Returns 0, and the log, if that fails. */
static GLuint link_program(const gl_program *program, const char *call, ltcfit_error *log) {
    char head[32], tail[1024];
    const double version =
        ltc_parse_number((const char *)GL(glGetString, GL_SHADING_LANGUAGE_VERSION), NULL);
    ltc_format(head, sizeof head, "#version %.0f\n", 100 * version);
    ltc_format(tail, sizeof tail,
               "layout(location = 0) in vec4 ltc_row[%d];\nout float ltc_result;\n"
               "void main() { ltc_result = %s; }\n",
               program->vectors, call);
    const char *parts[] = {head, "#line 1\n", program->text, tail};
    const GLuint shader = GL(glCreateShader, GL_VERTEX_SHADER), linked = GL(glCreateProgram);
    GLint sound;
    GL(glShaderSource, shader, LTC_COUNT(parts), parts, NULL);
    GL(glCompileShader, shader);
    GL(glGetShaderiv, shader, GL_COMPILE_STATUS, &sound);
    GL(glGetShaderInfoLog, shader, sizeof log->message, NULL, log->message);
    if (!sound)
        return 0;
    GL(glAttachShader, linked, shader);
    GL(glTransformFeedbackVaryings, linked, 1, &(const char *){"ltc_result"},
       GL_INTERLEAVED_ATTRIBS);
    GL(glLinkProgram, linked);
    GL(glGetProgramiv, linked, GL_LINK_STATUS, &sound);
    GL(glGetProgramInfoLog, linked, sizeof log->message, NULL, log->message);
    return sound ? linked : 0;
}

/* Shows the log's first error, which starts as "0:12(5): error" or "0(12) : error", and its line.
 */
static _Noreturn void refuse_text(const gl_program *program, const char *log) {
    const char *error = strstr(log, "error"), *entry = error = error ? error : log,
               *line = program->text;
    while (entry > log && entry[-1] != '\n')
        entry--;
    const long number = *entry == '0' ? strtol(entry + 2, NULL, 10) : 0;
    const int length = (int)strcspn(error, "\n");
    for (long i = 1; i < number && *line; i++)
        line = strchr(line, '\n') + 1;
    if (number < 1 || !*line)
        die(EXIT_WRONG_CALL, "%s: %s%.*s", program->path,
            number ? "at its end, it lacks a brace or a semicolon, or it has a main(): " : "",
            length, error);
    die(EXIT_WRONG_CALL, "%s:%ld: %.*s\n%.*s", program->path, number, length, error,
        (int)strcspn(line, "\n"), line);
}

bool gl_accepts(const gl_program *program) {
    ltcfit_error log;
    own_context(program);
    if (!link_program(program, "0.0", &log))
        refuse_text(program, log.message);
    return link_program(program, program->call, &log);
}

static void bind_texture(GLint location, int unit, const ltc_image *image) {
    static const GLenum formats[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA},
                        wraps[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    const GLenum format = formats[image->channels - 1], target = image->depth > 1 ? GL_TEXTURE_3D
                                                                 : image->layers > 1
                                                                     ? GL_TEXTURE_2D_ARRAY
                                                                     : GL_TEXTURE_2D;
    GL(glUniform1i, location, unit);
    GL(glActiveTexture, GL_TEXTURE0 + (GLenum)unit);
    GLuint texture;
    GL(glGenTextures, 1, &texture);
    GL(glBindTexture, target, texture);
    if (target == GL_TEXTURE_2D)
        GL(glTexImage2D, target, 0, GL_RGBA32F, image->width, image->height, 0, format, GL_FLOAT,
           image->texels);
    else
        GL(glTexImage3D, target, 0, GL_RGBA32F, image->width, image->height,
           image->depth * image->layers, 0, format, GL_FLOAT, image->texels);
    GL(glTexParameteri, target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (size_t i = 0; i < LTC_COUNT(wraps); i++)
        GL(glTexParameteri, target, wraps[i], GL_CLAMP_TO_EDGE);
}

/* A uniform that nothing sets would be 0. */
static GLuint link_whole(const gl_program *program) {
    ltcfit_error log;
    const GLuint linked = link_program(program, program->call, &log);
    GLint count;
    if (!linked)
        refuse_text(program, log.message);
    GL(glUseProgram, linked);
    GL(glGetProgramiv, linked, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[256];
        GL(glGetActiveUniformName, linked, i, sizeof name, NULL, name);
        int unit = 0;
        while (
            unit < program->texture_count &&
            (strncmp(name, "ltc", 3) != 0 || strcmp(name + 3, program->textures[unit].name) != 0))
            unit++;
        if (unit == program->texture_count)
            die(EXIT_WRONG_CALL, "%s reads the uniform %s, which ltcfit cannot set; %s",
                program->path, name,
                unit ? "it sets only the table's textures, such as ltc_1" : "make it a const");
        bind_texture(GL(glGetUniformLocation, linked, name), unit, &program->textures[unit]);
    }
    return linked;
}

void gl_run(gl_program *program, const float *rows, size_t count, float *results) {
    context *own = own_context(program);
    if (!program->number)
        program->number = ++gl.programs;
    GLuint *linked = &own->programs[program->number];
    *linked = *linked ? *linked : link_whole(program);
    GL(glUseProgram, *linked);
    const size_t floats = 4 * (size_t)program->vectors;
    for (GLuint i = 0; own->vectors != program->vectors && 4 * i < floats; i++) {
        GL(glEnableVertexAttribArray, i);
        GL(glVertexAttribPointer, i, 4, GL_FLOAT, GL_FALSE, (GLsizei)(floats * sizeof *rows),
           (void *)(4 * sizeof *rows * i)); /* NOLINT(performance-no-int-to-ptr) */
    }
    own->vectors = program->vectors;
    for (size_t first = 0; first < count; first += LTCFIT_BATCH) {
        const size_t taken = count - first < LTCFIT_BATCH ? count - first : LTCFIT_BATCH;
        GL(glBufferSubData, GL_ARRAY_BUFFER, 0, (GLsizeiptr)(taken * floats * sizeof *rows),
           rows + first * floats);
        GL(glBeginTransformFeedback, GL_POINTS);
        GL(glDrawArrays, GL_POINTS, 0, (GLsizei)taken);
        GL(glEndTransformFeedback);
        GL(glGetBufferSubData, GL_TRANSFORM_FEEDBACK_BUFFER, 0,
           (GLsizeiptr)(taken * sizeof *results), results + first);
    }
    const GLenum code = GL(glGetError);
    if (code)
        die(EXIT_WRONG_CALL, "%s: OpenGL could not run it, and gave the error 0x%x", program->path,
            code);
}

#endif
