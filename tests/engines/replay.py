"""Repeats a draw that tests/node/engines/record.js kept, on whatever device EGL offers first."""
import ctypes
import re
import sys
import time
from base64 import b64decode
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "gpu"))
from opengl import NEAREST, Context  # noqa: E402

TEXTURE_2D, UNIFORM_BUFFER = 0x0DE1, 0x8A11
# WebGL zeroes global variables, and PlayCanvas relies on that.
GLOBALS = re.compile(r"^\s*(float|vec\d) ((?:d|cc)[A-Z]\w*|s(?:SpecularLight|Reflection)|litArgs_\w+);", re.M)


class Screen(Context):
    """OpenGL ES, drawing into a picture of halves."""

    def __init__(self, width, height):
        super().__init__(es=True)
        self.size = width, height
        target = self.upload(0, "2d", [np.zeros((1, height, width, 4), np.float16)], NEAREST)
        self.call("glFramebufferTexture2D", 0x8D40, 0x8CE0, TEXTURE_2D, target, 0)
        self.call("glViewport", 0, 0, width, height)

    def colours(self):
        pixels = np.zeros((*self.size[::-1], 4), np.float32)
        self.call("glReadPixels", 0, 0, *self.size, 0x1908, 0x1406, ctypes.c_void_p(pixels.ctypes.data))
        return pixels[..., :3].astype(float)


class Replay:
    """One recorded draw, ready on the device."""

    def __init__(self, context, draw):
        self.context, self.draw, gl = context, draw, context.call
        self.program = self.link()
        gl("glUseProgram", self.program)
        self.vertices = context.new("VertexArrays")
        gl("glBindVertexArray", self.vertices)
        self.buffer(0x8893, b64decode(draw["indices"]))
        for name, data, size, kind, stride, offset in draw["attributes"]:
            if (place := gl("glGetAttribLocation", self.program, name.encode())) >= 0:
                self.buffer(0x8892, b64decode(data))
                gl("glEnableVertexAttribArray", place)
                gl("glVertexAttribPointer", place, size, kind, 0, stride, ctypes.c_void_p(offset))
        for uniform in draw["uniforms"]:
            self.set_uniform(*uniform)
        self.blocks = [self.buffer(UNIFORM_BUFFER, b64decode(data)[start:]) for _, data, start in draw["blocks"]]
        for binding, (name, *_) in enumerate(draw["blocks"]):
            block = gl("glGetUniformBlockIndex", self.program, name.encode())
            gl("glUniformBlockBinding", self.program, block, binding)
        self.textures = {}
        for slot, calls in draw["textures"]:
            self.textures[slot] = context.new("Textures")
            gl("glBindTexture", TEXTURE_2D, self.textures[slot])
            for name, words in calls:
                gl("glT" + name[1:], *[b64decode(word) if isinstance(word, str) else word for word in words])

    def link(self):
        gl = self.context.call
        program = gl("glCreateProgram")
        for stage, source in self.draw["shaders"]:
            source = GLOBALS.sub(r"\1 \2 = \1(0.0);", re.sub(r"(?m)^#extension.*", "", source)).lstrip()
            shader = gl("glCreateShader", stage)
            gl("glShaderSource", shader, 1, ctypes.byref(ctypes.c_char_p(source.encode())), None)
            gl("glCompileShader", shader)
            gl("glAttachShader", program, shader)
        gl("glLinkProgram", program)
        return program

    def buffer(self, target, data):
        name = self.context.new("Buffers")
        self.context.call("glBindBuffer", target, name)
        self.context.call("glBufferData", target, ctypes.c_long(len(data)), data, 0x88E4)
        return name

    def set_uniform(self, name, kind, values):
        gl, count = self.context.call, len(values)
        place = gl("glGetUniformLocation", self.program, name.encode())
        if kind in (0x8B5A, 0x8B5B, 0x8B5C):
            gl(f"glUniformMatrix{kind - 0x8B58}fv", place, 1, 0, (ctypes.c_float * count)(*values))
        elif kind in (0x1406, 0x8B50, 0x8B51, 0x8B52):
            gl(f"glUniform{count}fv", place, 1, (ctypes.c_float * count)(*values))
        else:
            gl(f"glUniform{count}{'u' * (kind == 0x1405)}iv", place, 1, (ctypes.c_int * count)(*values))

    def milliseconds(self, frames):
        gl = self.context.call
        gl("glUseProgram", self.program)
        gl("glBindVertexArray", self.vertices)
        gl("glFrontFace", self.draw["front"])
        for binding, name in enumerate(self.blocks):
            gl("glBindBufferBase", UNIFORM_BUFFER, binding, name)
        for slot, name in self.textures.items():
            gl("glActiveTexture", 0x84C0 + slot)
            gl("glBindTexture", TEXTURE_2D, name)
        gl("glClear", 0x4000)
        gl("glFinish")
        start = time.perf_counter()
        for _ in range(frames):
            gl("glDrawElements", 4, self.draw["count"], self.draw["type"], None)
        gl("glFinish")
        return 1000 * (time.perf_counter() - start) / frames
