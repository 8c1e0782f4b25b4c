/* GLSL's vectors and built-in functions, for shader.cpp, which includes this in a namespace of its
 * own. The functions of vmath.h stand for the system's, so that every machine gives the same bits.
 */
#pragma once

template <int N> struct parts;
template <> struct parts<2> { float x, y; };
template <> struct parts<3> { float x, y, z; };
template <> struct parts<4> { float x, y, z, w; };

#define LTC_GLSL [[gnu::always_inline]] constexpr

template <int N> struct vec : parts<N> {
    vec() = default;
    LTC_GLSL explicit vec(float a) : vec(a, a, a, a) {}
    LTC_GLSL vec(float a, float b, float c = 0, float d = 0) : parts<N>(first(a, b, c, d)) {}
    LTC_GLSL vec(parts<2> a, float b, float c = 0) : vec(a.x, a.y, b, c) {}
    LTC_GLSL vec(float a, parts<2> b, float c = 0) : vec(a, b.x, b.y, c) {}
    LTC_GLSL vec(float a, float b, parts<2> c) : vec(a, b, c.x, c.y) {}
    LTC_GLSL vec(parts<2> a, parts<2> b) : vec(a.x, a.y, b.x, b.y) {}
    LTC_GLSL vec(float a, parts<3> b) : vec(a, b.x, b.y, b.z) {}
    LTC_GLSL vec(parts<3> a, float b) : vec(a.x, a.y, a.z, b) {}

    LTC_GLSL static parts<N> first(float a, float b, float c, float d) {
        if constexpr (N == 2)
            return {a, b};
        else if constexpr (N == 3)
            return {a, b, c};
        else
            return {a, b, c, d};
    }
    LTC_GLSL float &operator[](int i) {
        if constexpr (N > 3)
            if (i == 3)
                return this->w;
        if constexpr (N > 2)
            if (i == 2)
                return this->z;
        return i == 1 ? this->y : this->x;
    }
    LTC_GLSL float operator[](int i) const { return vec(*this)[i]; }
    template <int... I> LTC_GLSL vec<sizeof...(I)> swizzle() const { return {(*this)[I]...}; }
};
using vec2 = vec<2>;
using vec3 = vec<3>;
using vec4 = vec<4>;

/* The size of the vectors among some operands. There is none if all are numbers. */
template <class... T> struct common {};
template <class... T> struct common<float, T...> : common<T...> {};
template <int N, class... T> struct common<vec<N>, T...> { using type = vec<N>; };

LTC_GLSL float part(float a, int) { return a; }
template <int N> LTC_GLSL float part(vec<N> a, int i) { return a[i]; }

/* Extends a function of numbers to vectors, part by part. */
#define LTC_PARTWISE(name)                                                     \
    template <class... T> LTC_GLSL typename common<T...>::type name(T... a) {  \
        return {name(part(a, 0)...), name(part(a, 1)...), name(part(a, 2)...), \
                name(part(a, 3)...)};                                          \
    }
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and parameter lists */
#define LTC_FUNCTION(name, parameters, value)                             \
    [[gnu::always_inline]] inline float name parameters { return value; } \
    LTC_PARTWISE(name)
#define LTC_OPERATOR(op)                                                                      \
    template <class A, class B> LTC_GLSL typename common<A, B>::type operator op(A a, B b) {  \
        return {part(a, 0) op part(b, 0), part(a, 1) op part(b, 1), part(a, 2) op part(b, 2), \
                part(a, 3) op part(b, 3)};                                                    \
    }                                                                                         \
    template <int N, class B> LTC_GLSL void operator op##=(vec<N> &a, B b) { a = a op b; }
/* NOLINTEND(bugprone-macro-parentheses) */

LTC_OPERATOR(+)
LTC_OPERATOR(-)
LTC_OPERATOR(*)
LTC_OPERATOR(/)
template <int N> LTC_GLSL vec<N> operator-(vec<N> a) { return {-a[0], -a[1], -a[2], -a[3]}; }

LTC_GLSL int abs(int a) { return a < 0 ? -a : a; }
LTC_GLSL int min(int a, int b) { return a < b ? a : b; }
LTC_GLSL int max(int a, int b) { return a > b ? a : b; }
LTC_GLSL int clamp(int a, int low, int high) { return min(max(a, low), high); }
LTC_FUNCTION(abs, (float a), fabsf(a))
LTC_FUNCTION(min, (float a, float b), ltc_minf(a, b))
LTC_FUNCTION(max, (float a, float b), ltc_maxf(a, b))
LTC_FUNCTION(clamp, (float a, float low, float high), ltc_clampf(a, low, high))
LTC_FUNCTION(sign, (float a), float((a > 0) - (a < 0)))
LTC_FUNCTION(floor, (float a), floorf(a))
LTC_FUNCTION(ceil, (float a), ceilf(a))
LTC_FUNCTION(round, (float a), rintf(a))
LTC_FUNCTION(fract, (float a), a - floorf(a))
LTC_FUNCTION(step, (float edge, float a), a < edge ? 0.0f : 1.0f)
LTC_FUNCTION(mix, (float a, float b, float t), (1 - t) * a + t * b)
LTC_FUNCTION(hermite, (float t), (3 - 2 * t) * t * t)
LTC_FUNCTION(smoothstep, (float a, float b, float x), hermite(ltc_clampf((x - a) / (b - a), 0, 1)))
LTC_FUNCTION(sqrt, (float a), sqrtf(a))
LTC_FUNCTION(inversesqrt, (float a), 1 / sqrtf(a))
LTC_FUNCTION(exp, (float a), ltc_expf(a))
LTC_FUNCTION(exp2, (float a), ltc_expf(a * 0.693147181f))
LTC_FUNCTION(log, (float a), a > 0 ? ltc_logf(a) : -INFINITY)
LTC_FUNCTION(log2, (float a), log(a) * 1.44269504f)
LTC_FUNCTION(pow, (float a, float b), exp(log(a) * b))
LTC_FUNCTION(sin, (float a), ltc_sin_turns(a / (2 * LTC_PI_F)))
LTC_FUNCTION(cos, (float a), ltc_cos_turns(a / (2 * LTC_PI_F)))
LTC_FUNCTION(tan, (float a), sin(a) / cos(a))
LTC_FUNCTION(mod, (float a, float b), a - b * floorf(a / b))
/* Doubles are so much finer than floats that the system's differences round away. */
LTC_FUNCTION(atan, (float y, float x = 1), float(atan2(double(y), double(x))))
LTC_FUNCTION(asin, (float a), atan(a, sqrt((1 - a) * (1 + a))))
LTC_FUNCTION(acos, (float a), atan(sqrt((1 - a) * (1 + a)), a))

template <int N> LTC_GLSL float dot(vec<N> a, vec<N> b) {
    const vec<N> p = a * b;
    return N == 2 ? p.x + p.y : (N == 3 ? p.x + p.y + p[2] : p.x + p.y + p[2] + p[3]);
}
template <int N> LTC_GLSL float length(vec<N> a) { return sqrt(dot(a, a)); }
template <int N> LTC_GLSL float distance(vec<N> a, vec<N> b) { return length(a - b); }
template <int N> LTC_GLSL vec<N> normalize(vec<N> a) { return a * inversesqrt(dot(a, a)); }
template <int N> LTC_GLSL vec<N> reflect(vec<N> a, vec<N> n) { return a - n * (2 * dot(a, n)); }
LTC_GLSL vec3 cross(vec3 a, vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
