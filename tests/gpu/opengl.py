"""Runs a fragment shader once a case, on whatever device EGL offers first, with no window."""
import ctypes
from ctypes import byref, c_char_p, c_int, c_uint, c_void_p

import numpy as np

WIDTH = 64  # cases in a row of the picture that is drawn
TARGETS = {"2d": 0x0DE1, "array": 0x8C1A, "3d": 0x806F}
LAYOUTS = {1: 0x1903, 2: 0x8227, 3: 0x1907, 4: 0x1908}
TYPES = {  # the type of a value, then the internal format by number of channels
    "float16": (0x140B, {1: 0x822D, 2: 0x822F, 4: 0x881A}),
    "float32": (0x1406, {1: 0x822E, 2: 0x8230, 3: 0x8815, 4: 0x8814}),
    "uint16": (0x1403, {1: 0x822A, 2: 0x822C, 4: 0x805B}),
    "uint8": (0x1401, {1: 0x8229, 2: 0x822B, 4: 0x8058}),
}
NEAREST, LINEAR, TRILINEAR, CLAMP_TO_EDGE = 0x2600, 0x2601, 0x2703, 0x812F
EGL_NONE, EGL_PLATFORM_DEVICE = 0x3038, 0x313F
MEDIUMP_HOST = "#version 300 es\nprecision mediump float;\nprecision mediump int;\n"  # Mesa then uses 16 bits
TRIANGLE = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"


class Context:
    """Desktop OpenGL 3.3, or OpenGL ES 3.0."""

    def __init__(self, es):
        self.version = MEDIUMP_HOST if es else "#version 330 core\n"
        self.egl = ctypes.CDLL("libEGL.so.1")
        self.egl.eglGetProcAddress.restype = c_void_p
        device, count = c_void_p(), c_int()
        assert self.call("eglQueryDevicesEXT", 1, byref(device), byref(count)) and count.value, "EGL has no device"
        self.display = c_void_p(self.call("eglGetPlatformDisplayEXT", EGL_PLATFORM_DEVICE, device, None,
                                          result=c_void_p))
        assert self.call("eglInitialize", self.display, None, None)
        assert self.call("eglBindAPI", 0x30A0 if es else 0x30A2)
        wanted = (c_int * 5)(0x3098, 3, 0x30FB, 0 if es else 3, EGL_NONE)
        self.context = c_void_p(self.call("eglCreateContext", self.display, None, None, wanted, result=c_void_p))
        self.programs = {}
        self.make_current()
        self.call("glBindVertexArray", self.new("VertexArrays"))
        self.call("glBindFramebuffer", 0x8D40, self.new("Framebuffers"))
        self.call("glPixelStorei", 0x0CF5, 1)

    def call(self, name, *arguments, result=c_int):
        function = ctypes.CFUNCTYPE(result)(self.egl.eglGetProcAddress(name.encode()))
        function.argtypes = None
        return function(*arguments)

    def make_current(self):
        assert self.call("eglMakeCurrent", self.display, None, None, self.context), "EGL gives no context"

    def renderer(self):
        return self.call("glGetString", 0x1F01, result=c_char_p).decode()

    def new(self, kind):
        name = c_uint()
        self.call("glGen" + kind, 1, byref(name))
        return name.value

    def link(self, fragment):
        program, log, linked = self.call("glCreateProgram"), ctypes.create_string_buffer(8192), c_int()
        for stage, source in ((0x8B31, TRIANGLE), (0x8B30, fragment)):
            shader = self.call("glCreateShader", stage)
            self.call("glShaderSource", shader, 1, byref(c_char_p((self.version + source).encode())), None)
            self.call("glCompileShader", shader)
            self.call("glGetShaderInfoLog", shader, len(log), None, log)
            assert b"error" not in log.value, log.value.decode()
            self.call("glAttachShader", program, shader)
        self.call("glLinkProgram", program)
        self.call("glGetProgramiv", program, 0x8B82, byref(linked))
        self.call("glGetProgramInfoLog", program, len(log), None, log)
        assert linked.value, log.value.decode()
        return program

    def upload(self, unit, kind, levels, filtering):
        """Each level is indexed [depth, row, column, channel]."""
        target, name = TARGETS[kind], self.new("Textures")
        self.call("glActiveTexture", 0x84C0 + unit)
        self.call("glBindTexture", target, name)
        for level, texels in enumerate(map(np.ascontiguousarray, levels)):
            depth, height, width, channels = texels.shape
            value_type, formats = TYPES[texels.dtype.name]
            size = (width, height) if kind == "2d" else (width, height, depth)
            self.call(f"glTexImage{len(size)}D", target, level, formats[channels], *size, 0, LAYOUTS[channels],
                      value_type, c_void_p(texels.ctypes.data))
        self.call("glTexParameteri", target, 0x2800, filtering)
        self.call("glTexParameteri", target, 0x2801, TRILINEAR if len(levels) > 1 else filtering)
        for wrap in (0x2802, 0x2803, 0x8072):
            self.call("glTexParameteri", target, wrap, CLAMP_TO_EDGE)
        return name

    def run(self, fragment, textures, cases):
        """`textures` maps a uniform's name to its kind and levels. Returns a vec4 for each case."""
        self.make_current()
        if fragment not in self.programs:
            self.programs[fragment] = self.link(fragment)
        program, rows = self.programs[fragment], -(-len(cases) // WIDTH)
        self.call("glUseProgram", program)
        results = np.full((1, rows, WIDTH, 4), np.nan, np.float32)
        names = [self.upload(0, "2d", [results], NEAREST)]
        self.call("glFramebufferTexture2D", 0x8D40, 0x8CE0, TARGETS["2d"], names[0], 0)
        padded = np.resize(cases, (rows * WIDTH, *cases.shape[1:])).reshape(1, rows, -1, 4)
        for unit, (uniform, (kind, levels)) in enumerate({"cases": ("2d", [padded]), **textures}.items()):
            names.append(self.upload(unit, kind, levels, LINEAR if unit else NEAREST))
            self.call("glUniform1i", self.call("glGetUniformLocation", program, uniform.encode()), unit)
        self.call("glViewport", 0, 0, WIDTH, rows)
        self.call("glDrawArrays", 4, 0, 3)
        self.call("glReadPixels", 0, 0, WIDTH, rows, LAYOUTS[4], TYPES["float32"][0], c_void_p(results.ctypes.data))
        self.call("glDeleteTextures", len(names), (c_uint * len(names))(*names))
        assert self.call("glGetError") == 0
        return results.reshape(-1, 4)[:len(cases)]
