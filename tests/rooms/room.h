/* Seeded rooms: a floor, a ball and one two-sided light, with no shadows. */
#ifndef ROOMS_ROOM_H
#define ROOMS_ROOM_H

#include "ltcfit.h"

enum { ROOM_CORNERS = 6 };

typedef struct room {
    ltcfit_vec3 eye, ahead, right, up; /* the camera */
    ltcfit_light light;                /* in world space, with z up */
    ltcfit_vec3 corners[ROOM_CORNERS];
    ltcfit_vec3 grain; /* the direction along which an anisotropic surface is rougher */
    bool bumpy;
    double seam_row; /* a height in the picture, from 0 at the top to 1 */
} room;

/* What one pixel sees, in the frame of the shaded point. */
typedef struct room_pixel {
    ltcfit_point point; /* with no roughness */
    ltcfit_light light;
    ltcfit_vec3 corners[ROOM_CORNERS];
    bool floor;
    bool in_front; /* on the side of the light's plane that its normal points to */
} room_pixel;

/* Rooms take turns to have a light ahead, one behind the camera, a low strip, and a wide light. */
room room_of(uint64_t seed, int index, ltcfit_shape shape);

/* x and y run from 0 to 1, from the top left. Returns false where the pixel sees no surface. */
bool room_trace(const room *scene, double x, double y, bool anisotropic, room_pixel *pixel);

#endif
