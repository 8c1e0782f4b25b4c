/* The lobes of one cell, and the parameters that move them. */
#ifndef LTC_FIT_MIXTURE_H
#define LTC_FIT_MIXTURE_H

#include "base/mat3.h"
#include "ltcfit.h"

/* A lobe moves by W -> (I + D) W. These are the entries of D that matter: its scale and its turn
 * about z change nothing. A lobe that is symmetric in y has only the first four. */
enum { LTC_XX, LTC_YY, LTC_XZ, LTC_ZX, LTC_YX, LTC_YZ, LTC_ZY, LTC_FULL_MOVES };
enum { LTC_SYMMETRIC_MOVES = LTC_YX, LTC_SHARE = 2 * LTC_SYMMETRIC_MOVES, LTC_MAX_MOVES };

/* Each kind's value is its number of parameters. A pair's last is the first lobe's share. */
typedef enum ltc_kind {
    LTC_SYMMETRIC = LTC_SYMMETRIC_MOVES,
    LTC_FULL = LTC_FULL_MOVES,
    LTC_PAIR = LTC_MAX_MOVES
} ltc_kind;

typedef struct ltc_mixture {
    ltc_kind kind;
    ltc_mat3 w[LTCFIT_MAX_LOBES];
    double share; /* of the first lobe */
} ltc_mixture;

static inline int ltc_kind_lobes(ltc_kind kind) { return kind == LTC_PAIR ? 2 : 1; }

static inline int ltc_kind_lobe_moves(ltc_kind kind) {
    return kind == LTC_FULL ? LTC_FULL_MOVES : LTC_SYMMETRIC_MOVES;
}

/* The mixture after a move of any size; no move makes a lobe singular or a share vanish. */
ltc_mixture ltc_mixture_moved(const ltc_mixture *mixture, const double *move);

double ltc_share_held(double share);

#endif
